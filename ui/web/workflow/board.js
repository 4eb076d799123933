// Its columns have a `data-stage`, and its cards are links to tasks, which the browser lets the person drag.
export default {
  emits: ["move"],
  data: () => ({ dragged: null, followed: null }),
  methods: {
    columns() {
      return [...this.$el.querySelectorAll("[data-stage]")];
    },
    taskOf(card) {
      return card?.getAttribute("href").split("/").pop();
    },
    begin(event) {
      this.dragged = this.taskOf(event.target.closest("a.opener"));
    },
    hover(event) {
      const column = this.dragged && event.type === "dragover" && event.target.closest("[data-stage]");
      if (column) event.preventDefault();
      for (const each of this.columns()) each.toggleAttribute("data-over", each === column);
    },
    drop(event) {
      const column = event.target.closest("[data-stage]");
      if (column && this.dragged) this.$emit("move", this.dragged, column.dataset.stage);
    },
    end(event) {
      this.dragged = null;
      this.hover(event);
    },
    press(event) {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const card = event.target.closest("a.opener");
      if (!by || !card || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const columns = by > 0 ? this.columns() : this.columns().reverse();
      const beyond = columns.slice(columns.indexOf(card.closest("[data-stage]")) + 1);
      if (!event.shiftKey) return beyond.map((column) => column.querySelector("a.opener")).find(Boolean)?.focus();
      this.$emit("move", this.taskOf(card), by);
      this.followed = this.taskOf(card);
    },
  },
  mounted() {
    // A card that moves is made anew in its column, and would lose the focus.
    this.observer = new MutationObserver(() => {
      if (this.followed && document.activeElement === document.body) {
        this.$el.querySelector(`a.opener[href$="/${CSS.escape(this.followed)}"]`)?.focus();
      }
    });
    this.observer.observe(this.$el, { childList: true, subtree: true });
  },
  unmounted() {
    this.observer.disconnect();
  },
  template: `
    <div @dragstart="begin" @dragover="hover" @drop.prevent="drop" @dragend="end" @keydown="press"
        @pointerdown="followed = null"><slot /></div>`,
};
