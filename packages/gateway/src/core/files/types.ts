export const xlsxType = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
export const tableEndings = { '.csv': 'text/csv', '.tsv': 'text/tab-separated-values', '.xlsx': xlsxType };
export const tableTypes = Object.values(tableEndings);
export const textType = 'text/plain';
