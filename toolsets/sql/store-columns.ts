/** A conversation store's table can have any name and be made by any process, so it is known by these columns. */
export const STORE_COLUMNS = ['key', 'conversation', 'resumable', 'data'];
