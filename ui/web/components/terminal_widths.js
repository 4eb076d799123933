// xterm.js's DOM renderer lays out the page for each letter that a new terminal has not drawn yet, to learn its width.

const MAX_WIDTHS = 20_000;
const widths = new Map();

/** Lets a terminal that was just opened use what the others have measured. It has no public way for that. */
export function shareWidths({ _core: core, options }) {
  const cache = core._renderService._renderer.value._widthCache;
  const measure = cache._measure.bind(cache);
  cache._measure = (text, variant) => {
    const key = [options.fontFamily, options.fontSize, devicePixelRatio, variant, text].join();
    if (widths.size > MAX_WIDTHS) widths.clear();
    if (!widths.get(key)) widths.set(key, measure(text, variant)); // it is 0 while the terminal is hidden
    return widths.get(key);
  };
}
