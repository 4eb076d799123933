// What a tree of files has beyond a tree: a menu for each row, keys, and moving by drag.
import { step } from "arrows";

const OPEN_AFTER_MS = 600;
const KEYS = { F2: "Rename", Delete: "Delete" };
const rowOf = (event) => event.target.closest("[role=treeitem]");

export default {
  props: { ofRows: Array, ofAll: Array },
  emits: ["act", "move", "hover"],
  data: () => ({ key: null, open: false }),
  computed: {
    labels() {
      return this.key ? [...this.ofAll, ...this.ofRows] : this.ofAll;
    },
  },
  methods: {
    step,
    active() {
      return this.$el.querySelector(".node.active");
    },
    /** From the keyboard, the event comes from the tree itself. */
    offer(event) {
      const row = rowOf(event) ?? (event.button === 2 ? null : this.active());
      const [frame, box] = [this.$el.getBoundingClientRect(), (row ?? this.$el).getBoundingClientRect()];
      const [x, y] = event.button === 2 ? [event.clientX, event.clientY] : [box.left + 40, row ? box.bottom : box.top];
      Object.assign(this.$refs.anchor.style, { left: `${x - frame.left}px`, top: `${y - frame.top}px` });
      this.$el.querySelector("[role=tree]").focus({ preventScroll: true });
      [this.key, this.open] = [row?.dataset.key, true];
    },
    choose(label) {
      this.open = false;
      this.$emit("act", this.key ?? null, label);
    },
    press(event) {
      const modified = event.ctrlKey || event.metaKey;
      const label = modified ? { z: "Undo", Backspace: "Delete" }[event.key] : KEYS[event.key];
      if (!label || event.repeat || !(label === "Undo" || this.active())) return;
      event.preventDefault();
      this.$emit("act", this.active()?.dataset.key ?? null, label);
    },
    lift(event) {
      this.dragged = rowOf(event)?.dataset.key;
      event.dataTransfer.setData("text/plain", rowOf(event)?.title.split("\n")[0] ?? ""); // for a drop on a terminal
    },
    over(event) {
      if (!this.dragged) return;
      event.preventDefault();
      const target = rowOf(event) ?? this.$el;
      if (target === this.target) return;
      this.unmark();
      (this.target = target).dataset.drop = "";
      if (target.ariaExpanded === "false") this.timer = setTimeout(() => this.$emit("hover", target.dataset.key), OPEN_AFTER_MS);
    },
    unmark() {
      clearTimeout(this.timer);
      delete this.target?.dataset.drop;
      this.target = null;
    },
    drop(event) {
      if (this.dragged) this.$emit("move", this.dragged, rowOf(event)?.dataset.key ?? null);
      this.end();
    },
    end() {
      this.unmark();
      this.dragged = null;
    },
  },
  template: `
    <div @contextmenu.prevent="offer" @keydown="press" @dragstart="lift" @dragover="over" @drop.prevent="drop" @dragend="end"
        @dragleave="$el.contains($event.relatedTarget) || unmark()">
      <slot />
      <span ref="anchor" class="menu-anchor">
        <q-menu v-model="open" class="menu" role="menu" aria-label="File" no-parent-event :transition-duration="0" @keydown="step($event, 'button')">
          <button v-for="label in labels" :key="label" role="menuitem" @click="choose(label)">{{ label }}</button>
        </q-menu>
      </span>
    </div>`,
};
