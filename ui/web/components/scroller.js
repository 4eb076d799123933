export default {
  methods: {
    focus() {
      this.$nextTick(() => this.$el.focus()); // its column may be about to appear
    },
  },
  template: `<div tabindex="0"><slot /></div>`,
};
