export const xlsxType = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
export const tableEndings = { '.csv': 'text/csv', '.tsv': 'text/tab-separated-values', '.xlsx': xlsxType };
export const tableTypes = Object.values(tableEndings);

/** What every provider takes as it is. SVG is not among them: it is a document that can hold scripts. */
export const binaryTypes = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'application/pdf'];
export const textEndings = ['.txt', '.md', '.json', '.log'];
export const textType = 'text/plain';
export const endings = [...textEndings, ...Object.keys(tableEndings)];
