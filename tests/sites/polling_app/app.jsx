// Reads by POST through urql, polls, and shows an error screen as soon as anything fails.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { Client, Provider, fetchExchange, useMutation, useQuery } from "urql";

const client = new Client({ url: "/graphql", exchanges: [fetchExchange], preferGetMethod: false });

function Details({ onClose }) {
  const [{ data }] = useQuery({ query: "query Order { order { note } }" });
  if (!data) return null;
  return (
    <div role="dialog" aria-label="Order">
      <p>{data.order.note}</p>
      <button onClick={onClose}>
        <svg width="24" height="24" />
      </button>
    </div>
  );
}

function Orders() {
  const [orders, refetch] = useQuery({ query: "query Orders { orders { id name } }" });
  const [shipping, ship] = useMutation("mutation Ship { ship }");
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    const timer = setInterval(refetch, 700);
    return () => clearInterval(timer);
  }, [refetch]);

  if (orders.error || shipping.error) return <p role="alert">Something went wrong.</p>;
  if (!orders.data) return <div aria-busy="true" style={{ height: 40 }} />;
  return (
    <>
      <ul>
        {orders.data.orders.map((order) => (
          <li key={order.id}>{order.name}</li>
        ))}
      </ul>
      <button className="ship" onClick={() => ship()}>
        Ship all
      </button>
      <button className="details" style={{ outline: "none" }} onClick={() => setOpen(true)}>
        Details
      </button>
      {isOpen && <Details onClose={() => setOpen(false)} />}
    </>
  );
}

createRoot(document.getElementById("root")).render(
  <Provider value={client}>
    <Orders />
  </Provider>,
);
