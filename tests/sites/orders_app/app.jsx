// An order desk behind a cookie login. Its faults: the bell has no name, and nor has the dialog's note.
import { Component, useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Link, Navigate, Outlet, Route, Routes, useNavigate, useParams } from "react-router";

function useData(path) {
  const [answer, setAnswer] = useState();
  useEffect(() => {
    setAnswer();
    fetch(path).then(async (response) => setAnswer({ ok: response.ok, data: await response.json() }));
  }, [path]);
  return answer;
}

function Login() {
  const navigate = useNavigate();
  const [failed, setFailed] = useState(false);
  async function submit(event) {
    event.preventDefault();
    const body = new URLSearchParams(new FormData(event.target));
    const response = await fetch("/api/login", { method: "POST", body });
    response.ok ? navigate("/") : setFailed(true);
  }
  return (
    <main>
      <h1>Sign in</h1>
      <form onSubmit={submit}>
        <label>Email <input name="email" type="email" autoComplete="username" autoFocus /></label>
        <label>Password <input name="password" type="password" autoComplete="current-password" /></label>
        <button>Sign in</button>
        {failed && <p role="alert">That password is wrong.</p>}
      </form>
    </main>
  );
}

class Boundary extends Component {
  state = {};
  static getDerivedStateFromError = () => ({ failed: true });
  render = () => (this.state.failed ? <main><h1>Something went wrong</h1></main> : this.props.children);
}

function Shell() {
  const me = useData("/api/me");
  if (!me) return <p>Loading…</p>;
  if (!me.ok) return <Navigate to="/login" replace />;
  return (
    <Boundary>
      <header>
        <nav aria-label="Main">
          <Link to="/">Home</Link>
          <Link to="/orders">Orders</Link>
          <Link to="/calendar/2026-12">Calendar</Link>
          <Link to="/account">Account</Link>
          <a href="/logout">Sign out</a>
        </nav>
        <button className="bell"><svg aria-hidden="true" width="20" height="20"><circle cx="10" cy="10" r="8" /></svg></button>
        <img src="/api/avatar" alt="" width="24" height="24" />
        <img src={me.data.badge} alt="" width="24" height="24" />
      </header>
      <main><Outlet /></main>
    </Boundary>
  );
}

function Orders() {
  const orders = useData("/api/orders");
  const dialog = useRef();
  function save(event) {
    event.preventDefault();
    fetch("/api/orders", { method: "POST" });
    dialog.current.close();
  }
  return (
    <>
      <h1>Orders</h1>
      <button onClick={() => dialog.current.showModal()}>New order</button>
      <ul>
        {orders?.data.map(({ id, customer }) => (
          <li key={id}><Link to={`/orders/${id}`}>Order {id}</Link> for <span className="customer">{customer}</span></li>
        ))}
      </ul>
      <dialog ref={dialog} aria-labelledby="new-order">
        <form onSubmit={save}>
          <h2 id="new-order">New order</h2>
          <label>Product <input name="product" required /></label>
          <label>Shipping <select name="shipping"><option>Standard</option><option>Express</option></select></label>
          <textarea name="note" />
          <button>Save</button>
          <button type="button" onClick={() => dialog.current.close()}>Close</button>
        </form>
      </dialog>
    </>
  );
}

function Order() {
  const { id } = useParams();
  return (
    <>
      <h1>Order {id}</h1>
      <button onClick={() => fetch(`/api/orders/${id}/delete`, { method: "DELETE" })}>Delete</button>
      <a href={`/api/orders/${id}/x`} aria-label="Delete this order">×</a>
    </>
  );
}

function Calendar() {
  const { month } = useParams();
  const next = new Date(`${month}-15`);
  next.setMonth(next.getMonth() + 1);
  return <><h1>Deliveries in {month}</h1><Link to={`/calendar/${next.toISOString().slice(0, 7)}`}>Next month</Link></>;
}

function Account() {
  return <><h1>Account</h1><button onClick={() => fetch("/logout")}>Sign out everywhere</button></>;
}

function Reports() {
  throw new Error("The reports are broken.");
}

createRoot(document.getElementById("root")).render(
  <BrowserRouter>
    <Routes>
      <Route path="/login" element={<Login />} />
      <Route element={<Shell />}>
        <Route index element={<><h1>Order desk</h1><p>Welcome back.</p></>} />
        <Route path="orders" element={<Orders />} />
        <Route path="orders/:id" element={<Order />} />
        <Route path="calendar/:month" element={<Calendar />} />
        <Route path="account" element={<Account />} />
        <Route path="reports" element={<Reports />} />
      </Route>
    </Routes>
  </BrowserRouter>,
);
