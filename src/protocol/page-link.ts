/** The content script hands the page script its MessagePort in a `MessageEvent` of this type on `document`. */
export const CONNECT_EVENT = 'tabbrush:connect';

/** Frames are compared, sent and compressed in strips of this many rows. */
export const STRIP_ROWS = 64;

/** Larger work on pixels is split, which keeps each task on the page's main thread short. */
export const PIXELS_PER_TASK = 2 ** 21;
