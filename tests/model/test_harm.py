import pytest

from agentic_evals.model.harm import Caution, Link

SIGNED_IN, SIGNED_OUT = Caution(has_login=True), Caution()


@pytest.mark.parametrize(
    "address",
    [
        "/logout",
        "/wp-login.php?action=logout",
        "/d%C3%A9connexion",
        "/konto/wyloguj",
        "/%E3%83%AD%E3%82%B0%E3%82%A2%E3%82%A6%E3%83%88",
        "/deleteUser.do?id=3",
        "/blog/17/delete-post",
        "/posts/remove/3",
        "/#/cerrar-sesion",
    ],
)
def test_what_signs_out_or_destroys_is_always_left_alone(address):
    assert SIGNED_OUT.against(address)


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("/orders/17/cancel", Link()),
        ("/orders/17/frobnicate", Link()),
        ("/cart/add/42", Link()),
        ("/notifications/mark-all-as-read", Link()),
        ("/?add-to-cart=42", Link()),
        ("/index.php?do=zap&id=3", Link()),
        ("/item?id=3&_wpnonce=1", Link()),
        ("/x", Link(is_nofollow=True)),
        ("/x", Link(is_button=True)),
        ("/x", Link(words="Approve request")),
    ],
)
def test_with_a_login_so_is_what_may_act_until_it_is_allowed(address, link):
    assert SIGNED_IN.against(address, link)
    assert not SIGNED_OUT.against(address, link)
    assert not Caution(has_login=True, allowed=("*",)).against(address, link)


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("/blog/remove-stains", Link(words="Remove stains")),
        ("/2027/01/how-to-delete-your-account", Link()),
        ("/orders/17", Link(is_button=True)),
        ("/orders/new", Link(words="Add an order", is_button=True)),
        ("/admin/auth/user/3/change/", Link()),
        ("/users/3/invoices", Link()),
        ("/orders?deleted=false&action=list", Link()),
        ("/assets/DeleteDialog-3f9a.js", Link()),
        ("/settings/addresses", Link(words="Addresses")),
    ],
)
def test_lists_records_forms_and_articles_are_followed(address, link):
    assert not SIGNED_IN.against(address, link)
