import { step } from "arrows";
import { menus } from "controls";

export default {
  props: { label: String, icon: { default: "more" }, actions: { default: () => [] } },
  emits: ["act"],
  data: () => ({ open: false, used: false }), // a list has a hundred, and each q-menu costs as much as its row
  mounted() {
    const named = () => this.actions.filter(({ name }) => name);
    menus.set(this.$el, () => named().map(({ name, label }) => ({ name, obstacle: "", press: () => this.$emit("act", label) })));
  },
  methods: { step },
  template: `
    <button type="button" class="button quiet square" :data-icon="icon" :title="label" :aria-label="label"
        aria-haspopup="menu" :aria-expanded="open" @click.once="used = open = true">
      <q-menu v-if="used" v-model="open" class="menu" role="menu" :aria-label="label" anchor="bottom right" self="top right"
          :transition-duration="0" @keydown="step($event, 'button')">
        <button v-for="action in actions" :key="action.label" role="menuitem" :aria-label="action.name"
            @click="open = false; $emit('act', action.label)">{{ action.label }}</button>
      </q-menu>
    </button>`,
};
