// Only the rows in view exist, so the focus stays on the tree, which names its active row.
const ROW = 26;
const SPARE = 8; // rows beyond each edge

const node = ([key, level, name, title, cells, expanded, verbs, style]) => ({ key, level, name, title, cells, expanded, verbs, style });

export default {
  props: { label: String, draggable: Boolean, json: { default: "[]" } },
  emits: ["open", "enter", "act"],
  data: () => ({ top: 0, height: 800, current: null, active: null }),
  computed: {
    nodes() {
      return JSON.parse(this.json).map(node);
    },
    places() {
      return new Map(this.nodes.map(({ key }, place) => [key, place]));
    },
    inView() {
      const first = Math.max(0, Math.min(Math.floor(this.top / ROW), this.nodes.length - Math.ceil(this.height / ROW)) - SPARE);
      return this.nodes.slice(first, first + Math.ceil(this.height / ROW) + 2 * SPARE).map((row, place) => [row, first + place]);
    },
    activeId() {
      return this.inView.some(([row]) => row.key === this.active) ? `${this.$attrs.id}-${this.places.get(this.active)}` : null;
    },
  },
  watch: {
    // When the active file goes, as one does that is staged, the next key is for its neighbour, and never for more.
    places(now, before) {
      if (!before.has(this.active) || now.has(this.active)) return;
      const [keys, place] = [[...before.keys()], before.get(this.active)];
      const group = `${this.active.split(":")[0]}:`;
      const isNeighbour = (key) => key.startsWith(group) && this.nodes[now.get(key)]?.expanded === null;
      this.active = keys.slice(place).find(isNeighbour) ?? keys.slice(0, place).findLast(isNeighbour) ?? "";
    },
  },
  mounted() {
    this.sizes = new ResizeObserver(() => ([this.top, this.height] = [this.$el.scrollTop, this.$el.clientHeight || this.height]));
    this.sizes.observe(this.$el);
  },
  unmounted() {
    this.sizes.disconnect();
  },
  methods: {
    focus() {
      this.$nextTick(() => this.$el.focus());
    },
    /** The row whose diff is open. It is no prop, since NiceGUI would send all the rows along with it. */
    select(key, reveal) {
      this.current = key;
      if (reveal) this.$nextTick(() => requestAnimationFrame(() => this.activate(this.places.get(key))));
    },
    activate(place) {
      if (!this.nodes[place]) return;
      this.active = this.nodes[place].key;
      const { scrollTop, clientHeight } = this.$el;
      this.$el.scrollTop = Math.max(Math.min(scrollTop, place * ROW), (place + 1) * ROW - clientHeight);
    },
    open(row) {
      this.active = row.key;
      this.$emit("open", row.key);
    },
    press(event) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const at = this.places.get(this.active) ?? -1;
      const [row, page] = [this.nodes[at], Math.floor(this.height / ROW)];
      const move = (place) => {
        this.activate(Math.max(0, Math.min(place, this.nodes.length - 1)));
        const now = this.nodes[this.places.get(this.active)];
        if (now !== row && now.style.startsWith("file")) this.open(now);
      };
      const act = (...verbs) => {
        const verb = row?.verbs.find((each) => verbs.includes(each));
        if (verb && !event.repeat) this.$emit("act", row.key, verb);
      };
      const run = {
        ArrowDown: () => move(at + 1),
        ArrowUp: () => move(at - 1),
        PageDown: () => move(at + page),
        PageUp: () => move(at - page),
        Home: () => move(0),
        End: () => move(Infinity),
        ArrowRight: () => (row?.expanded === false ? this.open(row) : row?.expanded && move(at + 1)),
        ArrowLeft: () => (row?.expanded ? this.open(row) : row?.level > 1 && move(this.nodes.findLastIndex((each, place) => place < at && each.level < row.level))),
        Enter: () => row && (this.open(row), this.$emit("enter", row.key)),
        " ": () => act("Stage", "Unstage", "Edit"),
        Delete: () => act("Discard", "Remove"),
      }[event.key];
      if (!run) return;
      event.preventDefault();
      run();
    },
  },
  template: `
    <div v-show="nodes.length" role="tree" tabindex="0" :aria-label="label" :aria-activedescendant="activeId"
        @scroll="top = $el.scrollTop" @keydown="press" @focus="active ??= current ?? nodes[0]?.key">
      <div role="none" :style="{ height: nodes.length * ${ROW} + 'px' }">
        <div v-for="[row, place] in inView" :key="row.key" :id="$attrs.id + '-' + place" class="node" role="treeitem"
            :class="[row.style, { active: row.key === active }]" :style="{ top: place * ${ROW} + 'px', '--level': row.level }" :title="row.title"
            :aria-level="row.level" :aria-expanded="row.expanded" :aria-selected="row.key === current" @click="open(row)"
            @dblclick="$emit('enter', row.key)" :data-key="row.key" :draggable="draggable">
          <span v-for="[text, style] in row.cells" :class="style"><bdi>{{ text }}</bdi></span>
          <span class="verbs">
            <button v-for="verb in row.verbs" :key="verb" class="button quiet square" tabindex="-1" :data-icon="verb.toLowerCase()"
                :title="verb" :aria-label="verb + ' ' + row.name" @mousedown.prevent @click.stop="$emit('act', row.key, verb)" />
          </span>
        </div>
      </div>
    </div>`,
};
