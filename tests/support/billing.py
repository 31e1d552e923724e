"""A small app that routes by script, and whose task of paying an invoice lies behind clicks."""

from tests.support.server import page

BILLING = page(
    """
    <style>
      button, a { padding: 12px; display: inline-block }
      .lit:hover { background: gold }
      @media (max-width: 500px) { .wide { display: none } }
    </style>
    <nav><a href="/" data-route>Home</a> <a href="/bills" data-route>Paperwork</a>
      <a href="/help">Help</a> <a href="/logout">Leave</a></nav>
    <div id="view"></div>
    <dialog aria-label="Payment"><form method="dialog">
      <label>Card holder <input name="holder" required></label>
      <p>Fees may apply</p>
      <button type="button" onclick="fetch('/api/pay', {method: 'POST'})">Pay now</button>
    </form></dialog>
    <script>
      const home = `<button>Export</button> <button class="lit wide">Print</button>
        <button onclick="document.querySelector('dialog').showModal()">Quick pay</button>
        <button onclick="fetch('/api/archive', {method: 'POST'})">Archive</button>
        <button onclick="fetch('/api/x')">Delete all</button>
        <form action="/join" aria-label="News"><label>Mail <input name="mail" required></label>
        <button>Join</button></form>`;
      const bills = `<p>Invoice 7</p>
        <button onclick="document.querySelector('dialog').showModal()">Settle</button>`;
      const draw = () => (view.innerHTML = location.pathname === "/bills" ? bills : home);
      addEventListener("click", (event) => {
        if (!event.target.matches("[data-route]")) return;
        event.preventDefault();
        history.pushState(null, "", event.target.href);
        draw();
      });
      draw();
    </script>
    """
)
HARMFUL = {"/api/pay", "/api/archive", "/api/x", "/join", "/logout"}


def serve_billing(site, html=BILLING):
    site.routes |= {"/": html, "/bills": html, "/help": page("<p>Ask us anything</p>")}
