// Tells the window the page's colours, now and whenever the theme changes.
(() => {
  const theme = document.getElementById("nicegui-color-scheme");
  if (!theme) return; // the gate, or an error

  function tell() {
    const probe = document.body.appendChild(document.createElement("span"));
    const colourOf = (token) => {
      probe.style.color = `var(--${token})`;
      const channels = getComputedStyle(probe).color.match(/\d+/g);
      return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
    };
    const colours = Object.fromEntries(["bg", "side", "line", "chosen", "dim", "text"].map((token) => [token, colourOf(token)]));
    probe.remove();
    pywebview.api.tint(colours);
  }

  new MutationObserver(tell).observe(theme, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", tell);
  if (pywebview._QWebChannel) tell();
  else addEventListener("pywebviewready", tell);
})();
