import { h, ref } from "vue";

const now = ref(Date.now());
setInterval(() => (now.value = Date.now()), 5000);

const UNITS = [["d", 86400], ["h", 3600], ["m", 60]];

export function age({ since, ago }) {
  const seconds = (now.value - Date.parse(since)) / 1000;
  const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? [];
  return unit ? `${Math.floor(seconds / length)}${unit}${ago ? " ago" : ""}` : "now";
}

function draw(span) {
  const time = span.since && h("time", { datetime: span.since, title: new Date(span.since).toLocaleString() }, age(span));
  return h(span.style.endsWith("literal") ? "code" : "span", { class: span.style, "data-shape": span.shape || null }, [span.text, time]);
}

export default {
  props: { spans: { default: () => [] } },
  render() {
    return h("span", this.spans.map(draw));
  },
};
