// A bare Fabric.js editor with no history, under a strict CSP. `?sizes=600x400,300x200` gives it several canvases, and
// `?modal` puts them in a modal dialog.
/* global fabric */
const query = new URLSearchParams(location.search);
const parent = document.body.appendChild(document.createElement(query.has('modal') ? 'dialog' : 'div'));
parent.showModal?.();

window.canvases = (query.get('sizes') ?? '600x400').split(',').map((size) => {
  const [width, height] = size.split('x').map(Number);
  const element = parent.appendChild(document.createElement('canvas'));
  const canvas = new fabric.Canvas(element, { width, height, backgroundColor: '#306050' });
  canvas.renderAll();
  return canvas;
});

// Listens as early as a page can, before the extension has run.
window.heard = [];
const TYPES = `pointerdown pointermove pointerup mousedown mousemove mouseup click dblclick contextmenu wheel
  keydown keypress keyup`;
for (const type of TYPES.split(/\s+/)) addEventListener(type, () => window.heard.push(type), true);
