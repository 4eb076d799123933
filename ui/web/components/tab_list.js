import { step } from "arrows";
import Phrase from "phrase";

export default {
  components: { Phrase },
  props: { tabs: { default: () => [] }, chosen: { default: () => [] }, closable: Boolean },
  emits: ["choose", "close", "keep"],
  watch: {
    chosen(now, before) {
      if (now.join() === before.join()) return;
      this.$nextTick(() => this.$el.querySelector("[tabindex='0']")?.scrollIntoView({ block: "nearest", inline: "nearest" }));
    },
  },
  methods: { step },
  // The arrows only move the focus: choosing a terminal's tab would take it away.
  template: `
    <div role="tablist" :aria-multiselectable="chosen.length > 1" @keydown="step($event, '.tab', ['ArrowLeft', 'ArrowRight'])">
      <button v-for="tab in tabs" :key="tab.key" class="tab" role="tab" :aria-selected="chosen.includes(tab.key)"
          :tabindex="tab.key === chosen.at(-1) ? 0 : -1" :title="tab.title" @click="$emit('choose', tab.key)"
          @dblclick="$emit('keep', tab.key)" @click.middle="$emit('close', tab.key)" @keydown.delete="$emit('close', tab.key)">
        <Phrase :spans="tab.spans" />
        <i v-if="closable" data-icon="close" title="Close" aria-hidden="true" @click.stop="$emit('close', tab.key)" @dblclick.stop />
      </button>
    </div>`,
};
