export default {
  props: { casual: Boolean },
  emits: ["closed"],
  mounted() {
    this.$el.showModal();
  },
  beforeUnmount() {
    this.$el.close(); // merely removed, it would not give the focus back
  },
  template: `<dialog @close="$emit('closed')" @mousedown.self="casual && $el.close()"><slot /></dialog>`,
};
