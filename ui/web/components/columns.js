// In percent of the whole, so that they suit any window.
const SHARES = { left: { least: 10, most: 35 }, right: { least: 15, most: 65 } };
const LEAST_MIDDLE = 20;

export default {
  props: { labels: Object, memory: String, usual: Object },
  data() {
    return { shown: "middle", shares: { ...this.usual, ...JSON.parse(localStorage.getItem(`icode.${this.memory}`)) } };
  },
  methods: {
    reveal(column) {
      this.shown = column;
    },
    resize(side, share) {
      const room = 100 - LEAST_MIDDLE - this.shares[side === "left" ? "right" : "left"];
      this.shares[side] = Math.max(SHARES[side].least, Math.min(share, SHARES[side].most, room));
      localStorage.setItem(`icode.${this.memory}`, JSON.stringify(this.shares));
    },
    drag(side, { target, pointerId, clientX }) {
      if (!target.hasPointerCapture(pointerId)) return;
      const whole = this.$el.getBoundingClientRect();
      this.resize(side, (100 * Math.abs(clientX - whole[side])) / whole.width);
    },
    nudge(side, rightwards) {
      this.resize(side, this.shares[side] + (side === "left" ? 2 : -2) * rightwards);
    },
  },
  template: `
    <div :style="{ '--left': shares.left + '%', '--right': shares.right + '%' }">
      <div class="switcher">
        <button v-for="(label, column) in labels" class="tab" :aria-pressed="column === shown" @click="shown = column">{{ label }}</button>
      </div>
      <section v-for="(label, column) in labels" class="pane" :class="[column, { shown: column === shown }]" :aria-label="label">
        <slot :name="column" />
        <div v-if="column !== 'middle'" class="sash" role="separator" tabindex="0" aria-orientation="vertical"
            :aria-label="'Width of ' + label" :aria-valuenow="Math.round(shares[column])"
            @pointerdown.prevent="$event.target.setPointerCapture($event.pointerId)" @pointermove="drag(column, $event)"
            @dblclick="resize(column, usual[column])" @keydown.left="nudge(column, -1)" @keydown.right="nudge(column, 1)" />
      </section>
    </div>`,
};
