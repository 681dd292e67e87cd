/**
 * What each part of an explanation costs, in bits: one more bit makes it half as likely to be what the writer
 * meant. Wording mostly changes a cost, so words that nobody foresaw rule nothing out. The values are fitted to the
 * tuning answers in eval/figures, so measure again after changing one.
 */
export const COST = {
  // Rows, counted from those that the answer names
  nameIgnored: 2,
  looseNameIgnored: 1,
  severalRows: 1,
  anchoredRows: 0,
  boundedRows: 1,
  unnamedRows: 2.5,
  // Rows to compare them with: the month before, the other group
  peerRows: 3,
  peerUncued: 1,
  unnamedPeer: 3,
  // Rows that they are part of
  wholeRows: 2,
  otherPeriods: 2.5,
  widerStill: 1,
  // Columns, counted from one that the figure's clause names
  columnHalfNamed: 1,
  columnParallel: 0,
  columnBeside: 1,
  columnInSentence: 1.5,
  columnAsked: 1.5,
  columnOnTopic: 2,
  columnUnnamed: 3,
  looseUnit: 1.5,
  levelAsChange: 1.5,
  // What is taken from the rows, where a single value or a sum costs nothing
  extreme: 1,
  extremeUncued: 3.5,
  extremeTerm: 2,
  meanUncued: 3,
  weighted: 4,
  stretch: 2.5,
  fieldSum: 4,
  rowCount: 0.5,
  distinctCount: 1,
  note: 1,
  // Figures that are shown, counted from one in the same clause
  otherClause: 0.5,
  otherSentence: 2.5,
  otherBlock: 3,
  perDoubling: 0.8,
  repeated: 1.5,
  run: 3,
  rounded: 1.5,
  asked: 1,
  smallCount: 1,
  calendarCued: 2,
  calendar: 6,
  // Operations, with and without words that point to them
  change: 0,
  changeUncued: 3.5,
  share: 1,
  shareUncued: 2,
  difference: 1.5,
  differenceUncued: 3,
  sum: 2,
  sumUncued: 4,
  product: 2,
  productUncued: 4,
  quotient: 0.5,
  quotientUncued: 3.5,
  multiple: 1,
  percentOf: 1,
  perMoney: 2,
  pointsAsPercent: 3,
  rest: 4,
  againstWording: 5,
  cued: 0.5,
  uncued: 2,
  unusual: 3,
  // Pairs of terms. `offSubject` is a factor on the cheaper one's cost, so that one of the two is about the subject
  twoFields: 0.5,
  unrelated: 3,
  offSubject: 0.2,
  wholeAsPeer: 3,
  peerAsWhole: 1.5,
  ratioOfRatios: 3,
  secondStep: 4.5,
  fieldNamed: 3,
  // Mistakes
  saidAlready: 4,
  misplaced: 3,
  invented: 3.5,
};

/** How many times likelier than a mistake an explanation must be. */
export const ODDS = { sure: 12, likely: 1.9 };
