import { holdKeys } from "type_ahead";

const SEPARATOR = /[\\/]/;

export default {
  props: {
    label: String, name: String, placeholder: String, completes: Boolean, initial: { default: "" },
    options: { default: () => [] }, listing: Number,
  },
  emits: ["typed", "entered", "clicked"],
  data() {
    return { text: this.initial, active: this.completes ? -1 : 0 };
  },
  methods: {
    type(text) {
      this.text = text;
      this.active = this.completes ? -1 : 0;
      this.$emit("typed", text);
    },
    choose(index) {
      // With the text, since the options on show may be those of an earlier keystroke.
      if (this.completes) this.type(this.options[index].text);
      else this.$emit("entered", holdKeys(), this.text, index);
    },
    /** The list may change before the button comes up. */
    aim(index) {
      this.aimed = { index, listing: this.listing, text: this.options[index].text };
    },
    click(place) {
      if (!this.aimed) this.aim(place);
      const { index, listing, text } = this.aimed;
      this.aimed = null;
      if (this.completes) this.type(text);
      else this.$emit("clicked", holdKeys(), listing, index);
    },
    move(by) {
      if (!this.options.length) return;
      this.active = (Math.max(this.active, by < 0 ? 0 : -1) + by + this.options.length) % this.options.length;
      this.$refs.list.children[this.active].scrollIntoView({ block: "nearest" });
    },
    press(event) {
      if (event.isComposing) return;
      const tab = event.key === "Tab" && !event.shiftKey && this.completes;
      const [begun, offered] = [this.text.split(SEPARATOR).at(-1), this.options[0]?.text.split(SEPARATOR).at(-2)];
      if (event.key === "ArrowDown") this.move(1);
      else if (event.key === "ArrowUp") this.move(-1);
      else if ((event.key === "Enter" || tab) && this.active >= 0) this.choose(this.active);
      else if (tab && begun && offered?.startsWith(begun)) this.choose(0);
      else return;
      event.preventDefault();
    },
  },
  template: `
    <div>
      <input class="field" role="combobox" autofocus autocomplete="off" spellcheck="false" aria-autocomplete="list"
          :name :placeholder :required="completes" :value="text" :aria-label="label" :aria-expanded="options.length > 0"
          :aria-controls="$attrs.id + '-list'" :aria-activedescendant="options[active] ? $attrs.id + '-' + active : null"
          @input="type($event.target.value)" @keydown="press" />
      <div ref="list" class="options" role="listbox" tabindex="-1" :id="$attrs.id + '-list'" :aria-label="label + ' suggestions'">
        <div v-for="(option, index) in options" role="option" :id="$attrs.id + '-' + index" :aria-selected="index === active"
            @mousedown.prevent="aim(index)" @click="click(index)">
          <span class="cut grow"><bdi>{{ option.text }}</bdi></span><span class="dim cut">{{ option.hint }}</span>
        </div>
      </div>
    </div>`,
};
