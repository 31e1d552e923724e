// Runs a plugin's function, and gives the elements in its result as their numbers.
ae.runOwn = async (source, key) => {
  const result = await (0, eval)(`(${source.trim().replace(/;$/, "")}\n)`)();
  const plain = (_, value) => {
    if (value instanceof Element) return { [key]: ae.number(value) };
    return value instanceof NodeList || value instanceof HTMLCollection || value instanceof Set
      ? Array.from(value)
      : value;
  };
  return JSON.parse(JSON.stringify(result ?? null, plain));
};
