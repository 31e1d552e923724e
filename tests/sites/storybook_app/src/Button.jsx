export const Button = ({ colour = "#111", children, ...rest }) => (
  <button style={{ color: colour, background: "#fff", padding: 12, fontSize: 16 }} {...rest}>
    {children}
  </button>
);
