import { strToU8, zipSync } from 'fflate';

/** `format` is a pattern, or the id of a built-in one. `xml` stands for the cell's type and content. */
type Cell = string | number | { value?: number; format?: string | number; formula?: string; xml?: string };

export interface SheetData {
  rows: Cell[][];
  state?: string;
  /** By line number. */
  hidden?: number[];
  /** XML that goes before and after the rows. */
  before?: string;
  after?: string;
}

const main = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const related = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const escaped = (text: string): string => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const relationships = (targets: [kind: string, path: string][]): string =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
    .map(([kind, path], index) => `<Relationship Id="r${index}" Type="${related}/${kind}" Target="${path}"/>`)
    .join('')}</Relationships>`;

/** An xlsx file with what writers' libraries cannot make: hidden rows, the 1904 calendar, and XML with prefixes. */
export function workbook(
  sheets: Record<string, SheetData | Cell[][]>,
  { properties = '', prefixed = false } = {},
): Uint8Array {
  const strings: string[] = [];
  const formats: (string | number)[] = [0];
  function cellXml(cell: Cell): string {
    if (cell === '') return '<c/>';
    if (typeof cell === 'string') return `<c t="s"><v>${strings.push(cell) - 1}</v></c>`;
    const {
      value,
      format = 0,
      formula,
      xml,
    }: Exclude<Cell, string | number> = typeof cell === 'number' ? { value: cell } : cell;
    if (!formats.includes(format)) formats.push(format);
    const content = `>${formula ? `<f>${formula}</f>` : ''}<v>${value ?? ''}</v>`;
    return `<c s="${formats.indexOf(format)}" ${xml ?? content}</c>`;
  }
  const all = Object.entries(sheets).map(([name, data]) => ({
    name,
    ...(Array.isArray(data) ? ({ rows: data } as SheetData) : data),
  }));
  const parts: Record<string, [root: string, content: string]> = {};
  for (const [at, { rows, hidden = [], before = '', after = '' }] of all.entries()) {
    const lines = rows.map(
      (cells, index) =>
        `<row r="${index + 1}" hidden="${+hidden.includes(index + 1)}">${cells.map(cellXml).join('')}</row>`,
    );
    parts[`sheet${at}`] = ['worksheet', `${before}<sheetData>${lines.join('')}</sheetData>${after}`];
  }
  const listed = all.map(
    ({ name, state = 'visible' }, at) =>
      `<sheet name="${name}" sheetId="${at + 1}" state="${state}" r:id="r${at}"/>`,
  );
  const custom = formats.map((format, index) =>
    typeof format === 'string' ? `<numFmt numFmtId="${164 + index}" formatCode="${escaped(format)}"/>` : '',
  );
  const styles = formats.map(
    (format, index) => `<xf numFmtId="${typeof format === 'string' ? 164 + index : format}"/>`,
  );
  parts.workbook = ['workbook', `<workbookPr ${properties}/><sheets>${listed.join('')}</sheets>`];
  parts.strings = ['sst', strings.map((text) => `<si><t>${escaped(text)}</t></si>`).join('')];
  parts.styles = ['styleSheet', `<numFmts>${custom.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs>`];

  const files = Object.entries(parts).map(([name, [root, content]]): [string, string] => {
    const xml = `<${root} xmlns="${main}" xmlns:r="${related}">${content}</${root}>`;
    return [`xl/${name}.xml`, prefixed ? xml.replace(/<\/?/g, '$&x:').replace('xmlns=', 'xmlns:x=') : xml];
  });
  files.push(
    ['_rels/.rels', relationships([['officeDocument', '/xl/workbook.xml']])],
    [
      'xl/_rels/workbook.xml.rels',
      relationships([
        ...all.map((_, at): [string, string] => ['worksheet', `sheet${at}.xml`]),
        ['sharedStrings', 'strings.xml'],
        ['styles', 'styles.xml'],
      ]),
    ],
  );
  return zipSync(Object.fromEntries(files.map(([path, xml]) => [path, strToU8(xml)])));
}
