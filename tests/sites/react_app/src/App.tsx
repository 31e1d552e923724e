import { useState } from "react";
import { Avatar, Button } from "./Button";
import { Card } from "./Card";

const BellIcon = () => <svg className="size-4" aria-hidden="true" />;
const GearIcon = () => <svg className="size-4" aria-hidden="true" />;

export function App() {
  const [count, setCount] = useState(0);
  return (
    <main className="space-y-4 p-4">
      <h1>Planner ✓</h1>
      <img src="/logo.svg" className="size-8" />
      <Button>Help</Button>
      <Button>
        <BellIcon />
      </Button>
      <Button>
        <GearIcon />
      </Button>
      <Button look="solid" tabIndex={2} onClick={() => setCount(count + 1)}>
        Add a task
      </Button>
      <Avatar src="/portrait.svg" />
      <Card title="Today" hint={`${count} tasks are due`} />
      <Card title="Later" hint="Nothing is planned" />
      <p className="w-[720px] p-[13px]">Tasks are kept for a year.</p>
    </main>
  );
}
