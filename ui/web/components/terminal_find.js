// The bar that searches a terminal's screen and scrollback.

const MAX_COUNTED = 1000; // the search addon highlights no more
const decorations = {
  matchBackground: "#5c4716", matchOverviewRuler: "#5c4716",
  activeMatchBackground: "#a04900", activeMatchBorder: "#ffb454", activeMatchColorOverviewRuler: "#ffb454",
};

export default {
  props: { search: Object },
  emits: ["close"],
  data: () => ({ text: "", index: -1, count: 0 }),
  template: `
    <div class="find" role="search" @keydown.esc.stop="$emit('close')">
      <input ref="field" v-model="text" class="field" type="search" aria-label="Find in the terminal" placeholder="Find"
        spellcheck="false" @keydown.enter.prevent="$event.isComposing || step($event.shiftKey)">
      <span class="dim" role="status">{{ tally }}</span>
      <button v-for="[label, icon, action] in buttons" type="button" class="button quiet square" :aria-label="label"
        :title="label" :data-icon="icon" @click="action" />
    </div>`,

  computed: {
    tally() {
      if (!this.text) return "";
      if (!this.count) return "No match";
      const total = this.count < MAX_COUNTED ? this.count : `${MAX_COUNTED}+`;
      return this.index < 0 ? `${total} matches` : `${this.index + 1} of ${total}`;
    },
    buttons() {
      return [
        ["Older match", "older", () => this.step(false)],
        ["Newer match", "newer", () => this.step(true)],
        ["Close the search", "close", () => this.$emit("close")],
      ];
    },
    options() {
      return { decorations, caseSensitive: this.text !== this.text.toLowerCase() };
    },
  },
  watch: {
    text() {
      this.search.findPrevious(this.text, { ...this.options, incremental: true });
    },
  },
  mounted() {
    this.results = this.search.onDidChangeResults(({ resultIndex, resultCount }) => {
      [this.index, this.count] = [resultIndex, resultCount];
    });
  },
  unmounted() {
    this.results.dispose();
  },

  methods: {
    focus(selection) {
      if (selection && !selection.includes("\n")) this.text = selection;
      this.$refs.field.focus();
      this.$nextTick(() => this.$refs.field.select());
    },
    step(newer) {
      this.search[newer ? "findNext" : "findPrevious"](this.text, this.options);
    },
  },
};
