import { Button } from "./Button";

export default { title: "Panels" };

export const SignIn = () => (
  <form>
    <label>
      Email <input type="email" autoComplete="username" style={{ height: 32 }} />
    </label>
    <label>
      Password <input type="password" autoComplete="current-password" style={{ height: 32 }} />
    </label>
    <Button>Sign in</Button>
  </form>
);

export const OpenDialog = () => (
  <dialog aria-label="Terms" ref={(dialog) => void dialog?.showModal()}>
    <p>These are our terms.</p>
    <img src="data:," width="40" height="40" />
    <Button>Accept</Button>
  </dialog>
);

export const Links = () => (
  <p>
    See our <a href="/pricing">prices and plans</a>.
  </p>
);
