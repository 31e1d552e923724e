export default {
  framework: "@storybook/react-vite",
  stories: ["../src/*.stories.jsx"],
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  viteFinal: (config) => ({ ...config, cacheDir: ".vite", esbuild: { jsx: "automatic" } }),
};
