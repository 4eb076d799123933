const percent = (share) => `${share * 100}%`;
const MOST_DOTS = 31;

export default {
  props: { json: String },
  data: () => ({ active: null, tabular: false }),
  computed: {
    plot() {
      return JSON.parse(this.json);
    },
    last() {
      return this.plot.periods.length - 1;
    },
    shown() {
      return this.active === null ? null : Math.min(this.active, this.last);
    },
    reading() {
      const place = this.shown ?? this.last;
      return [this.plot.periods[place], ...this.plot.series.map(({ name, texts }) => `${name} ${texts[place]}`)].join(", ");
    },
  },
  methods: {
    percent,
    middle(place) {
      return (place + 0.5) / (this.last + 1);
    },
    // A period without a value breaks the line.
    path({ values }) {
      const move = (place) => ((values[place - 1] ?? null) === null ? "M" : "L");
      return values.map((value, place) => (value === null ? "" : `${move(place)}${this.middle(place)} ${1 - value / this.plot.top}`)).join("");
    },
    dotted({ values }, place) {
      const alone = (values[place - 1] ?? values[place + 1] ?? null) === null;
      return values[place] !== null && (alone || place === this.shown || values.length <= MOST_DOTS);
    },
    point({ clientX, currentTarget }) {
      const { left, width } = currentTarget.getBoundingClientRect();
      this.choose(Math.floor(((clientX - left) / width) * (this.last + 1)));
    },
    choose(place) {
      this.active = Math.max(0, Math.min(place, this.last));
    },
    press(event) {
      const at = this.shown ?? this.last;
      const to = { ArrowLeft: at - 1, ArrowDown: at - 1, ArrowRight: at + 1, ArrowUp: at + 1, Home: 0, End: this.last }[event.key];
      if (event.key === "Escape") this.active = null;
      if (to === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.choose(to);
    },
  },
  template: `
    <section :aria-label="plot.title">
      <div class="line">
        <h2 class="grow cut">{{ plot.title }}</h2>
        <span v-for="series in plot.series" v-if="plot.series.length > 1 && !plot.blank" class="legend small dim" :class="series.look">{{ series.name }}</span>
        <button v-if="!plot.blank" class="button quiet" :aria-pressed="tabular" :aria-label="'Table of ' + plot.title" @click="tabular = !tabular">Table</button>
      </div>
      <p class="small dim">{{ plot.about }}</p>
      <div v-if="plot.blank" class="chart-body void dim">{{ plot.blank }}</div>
      <div v-else-if="tabular" class="chart-body scrolls" tabindex="0" role="group" :aria-label="'Values of ' + plot.title">
        <table class="figures">
          <thead><tr><th scope="col">When</th><th v-for="series in plot.series" scope="col">{{ series.name }}</th></tr></thead>
          <tbody>
            <tr v-for="(_, back) in plot.periods">
              <th scope="row">{{ plot.periods[last - back] }}</th>
              <td v-for="series in plot.series">{{ series.texts[last - back] }}</td>
            </tr>
          </tbody>
        </table>
      </div>
      <div v-else class="chart-body">
        <div class="canvas" role="slider" tabindex="0" :aria-label="plot.title" aria-valuemin="0" :aria-valuemax="last"
            :aria-valuenow="shown ?? last" :aria-valuetext="reading" @pointermove="point" @pointerdown="point"
            @pointerleave="$event.pointerType === 'touch' || (active = null)" @focus="active ??= last" @blur="active = null" @keydown="press">
          <div v-for="tick in plot.levels" class="level" :style="{ bottom: percent(tick.at) }"><span>{{ tick.text }}</span></div>
          <span v-for="tick in plot.dates" class="date" :style="{ left: percent(tick.at) }">{{ tick.text }}</span>
          <div v-for="(_, place) in plot.periods" class="period" :class="{ pointed: place === shown }">
            <template v-for="series in plot.series">
              <i v-if="plot.kind === 'bars'" class="pillar" :class="[series.look, { nil: !series.values[place] }]"
                  :style="{ height: percent(series.values[place] / plot.top) }" />
              <i v-else-if="dotted(series, place)" class="point" :class="series.look" :style="{ bottom: percent(series.values[place] / plot.top) }" />
              <b v-if="series.texts[place] === 'unknown'">?</b>
            </template>
          </div>
          <svg v-if="plot.kind === 'lines'" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
            <path v-for="series in plot.series" :class="series.look" :d="path(series)" />
          </svg>
          <div v-if="shown !== null" class="readout" :style="middle(shown) < 0.5 ? { left: percent((shown + 1) / (last + 1)) } : { right: percent(1 - shown / (last + 1)) }">
            <div class="dim">{{ plot.periods[shown] }}</div>
            <div v-for="series in plot.series" class="line">
              <span class="legend grow" :class="series.look">{{ series.name }}</span><span class="strong">{{ series.texts[shown] }}</span>
            </div>
          </div>
        </div>
      </div>
    </section>`,
};
