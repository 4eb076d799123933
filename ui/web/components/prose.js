import { h } from "vue";

const isWeb = (url) => /^https?:\/\//i.test(url);

// Elements are made from the tree of ui/web/prose.py, so no text is ever parsed as markup.
export default {
  props: { json: { default: "[]" }, pictures: { default: () => ({}) } },
  emits: ["path"],
  methods: {
    draw(node) {
      if (typeof node === "string") return node;
      const [tag, { path, href, ...attributes }, children] = node;
      if (tag === "img") return this.pictures[path] ? h(tag, { ...attributes, src: this.pictures[path] }) : attributes.alt;
      const inside = children.map(this.draw);
      if (tag !== "a") return h(tag, attributes, inside);
      if (path) return h("button", { class: "link", type: "button", title: path, onClick: () => this.$emit("path", path) }, inside);
      const onClick = (event) => isWeb(event.currentTarget.href) || event.preventDefault();
      return isWeb(href) ? h(tag, { href, title: href, target: "_blank", rel: "noreferrer", onClick }, inside) : inside;
    },
  },
  render() {
    return h("div", JSON.parse(this.json).map(this.draw));
  },
};
