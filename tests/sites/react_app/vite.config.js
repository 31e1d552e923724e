import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";

export default { cacheDir: ".vite", plugins: [react(), tailwindcss()], build: { sourcemap: true } };
