export default {
  props: { initial: { default: "" }, lines: Number, draft: String, enterSubmits: Boolean, stem: Boolean },
  data() {
    return { text: (this.draft && localStorage.getItem(`icode.${this.draft}`)) || this.initial };
  },
  watch: {
    initial(text, before) {
      if (!this.draft || this.text === before) this.text = text;
      else if (this.text === text) this.revert();
    },
  },
  mounted() {
    if (this.initial && this.$el.autofocus) this.$el.select();
    if (this.stem) this.$el.setSelectionRange(this.initial.lastIndexOf("/") + 1, this.initial.replace(/(?<=[^/])\.[^./]*$/, "").length);
    addEventListener("icode-spent", this.spend);
  },
  unmounted() {
    removeEventListener("icode-spent", this.spend);
  },
  methods: {
    focus() {
      this.$nextTick(() => this.$el.focus()); // its column may be about to appear
    },
    value() {
      return this.text;
    },
    fill(value) {
      this.type({ target: { value } });
    },
    revert() {
      this.fill(this.initial);
    },
    type({ target }) {
      this.text = target.value;
      if (!this.draft) return;
      if (this.text && this.text !== this.initial) localStorage.setItem(`icode.${this.draft}`, this.text);
      else localStorage.removeItem(`icode.${this.draft}`);
    },
    spend({ detail }) {
      if (detail.draft === this.draft && detail.text === this.text) this.text = this.initial;
    },
    enter(event) {
      const submits = event.ctrlKey || event.metaKey || (this.enterSubmits && !event.shiftKey);
      if (!submits || event.isComposing) return;
      event.preventDefault();
      this.$el.form.requestSubmit();
    },
  },
  template: `
    <textarea v-if="lines" :value="text" :rows="lines" :style="{ '--lines': lines }" :data-edited="text !== initial" @input="type" @keydown.enter="enter" />
    <input v-else :value="text" autocomplete="off" spellcheck="false" :data-edited="text !== initial" @input="type" />`,
};
