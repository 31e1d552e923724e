import { Button } from "./Button";

export default { title: "Controls/Button", component: Button };

const bell = (
  <svg width="20" height="20" aria-hidden="true">
    <circle cx="10" cy="10" r="8" />
  </svg>
);

export const Primary = { args: { children: "Save" } };
export const Disabled = { args: { children: "Save", disabled: true } };
export const Pale = { args: { children: "Save", colour: "#bbb" } };
export const IconOnly = { args: { children: bell } };
export const NamedIcon = { args: { children: bell, "aria-label": "Notifications" } };
