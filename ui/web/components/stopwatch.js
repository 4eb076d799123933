export default {
  props: { since: String },
  data: () => ({ now: Date.now() }),
  mounted() {
    this.timer = setInterval(() => (this.now = Date.now()), 1000);
  },
  unmounted() {
    clearInterval(this.timer);
  },
  template: `<span role="timer">{{ Math.max(0, Math.floor((now - Date.parse(since)) / 1000)) || 0 }} s</span>`,
};
