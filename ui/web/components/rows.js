import ActionMenu from "action_menu";
import { step } from "arrows";
import Phrase from "phrase";

const Opener = {
  props: ["row"],
  template: `
    <component :is="row.href ? 'a' : row.opens ? 'button' : 'div'" class="opener" :href="row.href" :title="row.hint"
        :aria-current="row.current || null"><slot /></component>`,
};

const Actions = {
  components: { ActionMenu },
  props: ["row"],
  emits: ["act"],
  methods: {
    looking(inMenu) {
      return this.row.actions.filter((action) => (action.look === "menu") === inMenu);
    },
  },
  template: `
    <div class="actions">
      <slot />
      <button v-for="(action, place) in looking(false)" :key="looking(false).length - place" class="button"
          :class="action.icon ? 'quiet square' : action.look" :data-icon="action.icon" :aria-label="action.name"
          :title="action.icon && action.label" @click="$emit('act', action.label)">{{ action.icon ? "" : action.label }}</button>
      <ActionMenu v-if="looking(true).length" :label="'More for ' + row.name" :actions="looking(true)" @act="$emit('act', $event)" />
    </div>`,
};

// Apart from the list, so that Vue passes over each row whose data is the same object as before.
const Entry = {
  components: { Phrase, Opener, Actions },
  props: ["row", "table", "tabStop"],
  emits: ["open", "act"],
  data: () => ({ unfolded: false }),
  methods: {
    press(event) {
      const action = this.row.actions.find(({ key }) => key === event.key);
      if (!action) return;
      event.preventDefault();
      this.$emit("act", this.row.key, action.label);
    },
    open() {
      if (this.row.opens && !this.row.href) this.$emit("open", this.row.key);
    },
  },
  template: `
    <div class="entry" :class="[row.style, { current: row.current, opens: row.opens }]" :role="table ? 'row' : 'listitem'"
        @keydown.alt="press">
      <template v-if="table">
        <div role="rowheader"><Opener :row @click="open"><Phrase class="cell" :spans="row.cells[0]" /></Opener></div>
        <Phrase v-for="spans in row.cells.slice(1)" class="cell" role="cell" :spans />
      </template>
      <Opener v-else :row :tabindex="row.opens ? (tabStop ? 0 : -1) : null" @click="open">
        <Phrase v-for="spans in row.cells" class="cell" :spans />
      </Opener>
      <Actions v-if="row.actions.length" :row :role="table ? 'cell' : null" @act="$emit('act', row.key, $event)">
        <button v-if="row.folded.length" class="button quiet fold" :aria-expanded="unfolded"
            :aria-label="row.foldLabel + ': ' + row.name" @click="unfolded = !unfolded">{{ row.foldLabel }}</button>
      </Actions>
      <div v-if="unfolded" class="folded"><Phrase v-for="spans in row.folded" :spans /></div>
    </div>`,
};

export default {
  components: { Entry },
  props: { label: String, columns: Array, json: { default: "[]" } },
  emits: ["open", "act"],
  computed: {
    rows(_, before = []) {
      const known = new Map(before.map((row) => [JSON.stringify(row), row]));
      return JSON.parse(this.json).map((row) => known.get(JSON.stringify(row)) ?? row);
    },
    tabStop() {
      return this.rows.find((row) => row.current) ?? this.rows.find((row) => row.opens);
    },
  },
  watch: {
    "tabStop.key": {
      immediate: true,
      handler() {
        this.$nextTick(() => this.$el.querySelector(".current")?.scrollIntoView({ block: "nearest" }));
      },
    },
  },
  beforeUpdate() {
    this.focused = this.$el.contains(document.activeElement) ? document.activeElement : null;
    this.place = [...this.$el.children].indexOf(this.focused?.closest(".actions")?.parentElement);
  },
  updated() {
    if (document.activeElement !== document.body) return;
    // A row that moves loses the focus. One that its own action has taken away leaves it to its neighbour.
    if (this.focused?.isConnected) this.focused.focus();
    else if (this.place >= 0) (this.$el.children[this.place] ?? this.$el.lastElementChild)?.querySelector("a, button")?.focus();
  },
  methods: {
    /** Through all the lists of a page, and from a row's buttons too. */
    step(event) {
      const from = event.target.closest(".entry")?.querySelector(".opener");
      step(event, ".opens .opener", undefined, this.$el.closest(".lane, .page") ?? this.$el, from);
    },
    focus() {
      this.$nextTick(() => this.$el.querySelector("[tabindex='0']")?.focus());
    },
    open(key) {
      this.$emit("open", key);
    },
    act(key, label) {
      this.$emit("act", key, label);
    },
  },
  template: `
    <div v-show="rows.length" :role="columns.length ? 'table' : 'list'" :aria-label="label" @keydown="step">
      <div v-if="columns.length" class="entry heads" role="row">
        <span v-for="column in columns" role="columnheader"><span>{{ column }}</span></span>
      </div>
      <Entry v-for="row in rows" :key="row.key" :row :table="columns.length > 0" :tabStop="row === tabStop" @open="open" @act="act" />
    </div>`,
};
