export const Spinner = () => (
  <div className="spinner" role="progressbar" aria-label="Loading">
    <style>{`
      .spinner { width: 24px; height: 24px; border: 3px solid #333; border-top-color: #fff;
        border-radius: 50% }
      @media (prefers-reduced-motion: no-preference) {
        .spinner { animation: turn 1s linear infinite }
      }
      @keyframes turn { to { rotate: 1turn } }
    `}</style>
  </div>
);

export const Skeleton = () => (
  <div className="skeleton" aria-busy="true" style={{ height: 60, background: "#eee" }} />
);

export const Notice = ({ children }) => (children ? <p role="alert">{children}</p> : null);
