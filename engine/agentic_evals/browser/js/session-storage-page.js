// Runs in the page's own world, before its scripts: restores a login's sessionStorage, once a tab.
/* exported restoreSession */
function restoreSession(origin, items) {
  if (location.origin !== origin || sessionStorage.length) return;
  for (const [name, value] of Object.entries(items)) sessionStorage.setItem(name, value);
}
