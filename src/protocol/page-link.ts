/** The content script hands the page script its MessagePort in a `MessageEvent` of this type on `document`. */
export const CONNECT_EVENT = 'tabbrush:connect';

/** Frames are compared, sent and compressed in strips of this many rows. */
export const STRIP_ROWS = 64;
