export const Unused = () => <img src="/logo.svg" className="size-8" />;
