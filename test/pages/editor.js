// A small editor for any Fabric version. A test builds its document and picks its history through `window.app`.

/** Each kind of history has a habit that real editors have. */
const HISTORIES = {
  // Saves on every event, twice if two are fired.
  everything: { events: ['object:added', 'object:removed', 'object:modified'], keys: true },
  modifiedOnly: { events: ['object:modified'], keys: true },
  button: { events: ['object:added', 'object:modified'], button: true },
  debounced: { events: ['object:added', 'object:modified'], keys: true, debounce: 300 },
  throttled: { events: ['object:added', 'object:modified'], keys: true, throttle: 300 },
  // Its first undo loads the state that it already shows.
  lagging: { events: ['object:added', 'object:modified'], keys: true, lags: true },
  wrapperKeys: { events: ['object:modified'], keys: 'wrapper' },
  // Saves, but has no undo at all.
  autosave: { events: ['object:added', 'object:modified'] },
  // Has an undo, but saves only when its own toolbar says so.
  deaf: { events: [], keys: true, button: true },
};

export function start(fabric) {
  const isModern = !fabric.Canvas.prototype._enlivenObjects;
  const TOP_LEFT = { originX: 'left', originY: 'top' };

  const app = {
    fabric,
    mount({ parent = document.body, ...options } = {}, Canvas = fabric.Canvas) {
      const element = parent.appendChild(document.createElement('canvas'));
      return (app.canvas = new Canvas(element, { width: 800, height: 600, ...options }));
    },
    async image(url, options = {}) {
      const element = new Image();
      await new Promise((onload) => Object.assign(element, { onload, src: url }));
      return new fabric.Image(element, { ...TOP_LEFT, ...options });
    },
    make: (type, ...args) => new fabric[type](...args.slice(0, -1), { ...TOP_LEFT, ...args.at(-1) }),
    add(...objects) {
      app.canvas.add(...objects);
      app.canvas.renderAll();
      return objects[0];
    },
    async setPhoto(url, options) {
      app.canvas.backgroundImage = await app.image(url, options);
      app.canvas.renderAll();
    },
    /** Changes an object as a drag would. */
    modify(target, values) {
      target.set(values).setCoords();
      app.canvas.fire('object:modified', { target });
      app.canvas.renderAll();
    },
    save: () => JSON.stringify(app.canvas.toJSON()),
    async load(json) {
      const { canvas } = app;
      await (isModern ? canvas.loadFromJSON(json) : new Promise((resolve) => canvas.loadFromJSON(json, resolve)));
      canvas.renderAll();
    },
    /** The colour on screen at a point of the element. */
    shown(x, y) {
      const element = app.canvas.lowerCanvasEl;
      const ratio = element.width / app.canvas.width;
      return [...element.getContext('2d').getImageData(x * ratio, y * ratio, 1, 1).data];
    },
    addHistory(kind) {
      const { events, keys, button, debounce, throttle, lags } = HISTORIES[kind];
      let [isLoading, timer, savedAt] = [false, 0, 0];
      const stack = (app.stack = [app.save()]);
      const push = () => stack.push(app.save());
      app.record = () => {
        if (isLoading || (throttle && Date.now() - savedAt < throttle)) return;
        savedAt = Date.now();
        clearTimeout(timer);
        if (debounce) timer = setTimeout(push, debounce);
        else push();
      };
      app.undo = async () => {
        if (isLoading || stack.length < (lags ? 1 : 2)) return;
        const popped = stack.pop();
        isLoading = true;
        await app.load(lags ? popped : stack.at(-1));
        isLoading = false;
      };
      for (const name of events) app.canvas.on(name, app.record);
      const onKey = (event) => (event.ctrlKey || event.metaKey) && event.key === 'z' && app.undo();
      if (keys) (keys === 'wrapper' ? app.canvas.wrapperEl : document).addEventListener('keydown', onKey);
      if (button)
        document.body.append(
          Object.assign(document.createElement('button'), { textContent: 'Undo', onclick: app.undo }),
        );
    },
  };
  delete window.fabric;
  window.app = app;
}
