// Notes between the lines of an editor.

export class NoteZones {
  constructor(editor, edit) {
    this.editor = editor;
    this.zones = new Map(); // by Monaco's id
    // A note out of view has no height, so each is measured when it comes into view.
    this.sizes = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    editor.onMouseDown(({ target }) => {
      const clicked = this.zones.get(target.detail?.viewZoneId);
      if (clicked) edit(clicked.id);
    });
  }

  /** Each has the line that it comes after. */
  show(notes) {
    this.sizes.disconnect();
    this.editor.changeViewZones((accessor) => {
      for (const id of this.zones.keys()) accessor.removeZone(id);
      this.zones.clear();
      for (const { id, line, caption, text } of notes) {
        const [domNode, card] = [document.createElement("div"), part("line-note")];
        card.append(part("dim small", caption), part("", text));
        domNode.append(card);
        const zone = { afterLineNumber: line, heightInPx: 56, domNode, showInHiddenAreas: true, suppressMouseDown: true };
        this.zones.set(accessor.addZone(zone), { id, zone, card });
        this.sizes.observe(card);
      }
    });
  }

  fit() {
    this.editor.changeViewZones((accessor) => {
      for (const [id, { zone, card }] of this.zones) {
        if (!card.offsetHeight) continue;
        zone.heightInPx = card.offsetHeight + 8;
        accessor.layoutZone(id);
      }
    });
  }

  dispose() {
    this.sizes.disconnect();
  }
}

const part = (className, textContent = "") => Object.assign(document.createElement("div"), { className, textContent });
