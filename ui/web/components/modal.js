export default {
  props: { casual: Boolean },
  emits: ["closed"],
  mounted() {
    this.$el.showModal();
  },
  beforeUnmount() {
    this.$el.close(); // merely removed, it would not give the focus back
  },
  methods: {
    submit(event) {
      const form = this.$el.querySelector("form");
      if (!form || !(event.ctrlKey || event.metaKey) || event.defaultPrevented || event.isComposing) return;
      event.preventDefault();
      if (!event.repeat) form.requestSubmit(); // a key that is held must not answer the next question too
    },
  },
  template: `<dialog @keydown.enter="submit" @close="$emit('closed')" @mousedown.self="casual && $el.close()"><slot /></dialog>`,
};
