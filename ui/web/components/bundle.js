const loaded = {};

/** A library of the committed bundle with its style sheet, fetched when first needed. */
export function load(name) {
  const style = () =>
    new Promise((onload, onerror) => {
      const href = import.meta.resolve(`icode-static/${name}.css`);
      document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
    });
  return (loaded[name] ??= Promise.all([import(`icode-static/${name}.js`), style()]).then(([library]) => library));
}

export const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
