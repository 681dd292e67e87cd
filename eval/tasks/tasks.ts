import type { Task } from './task.ts';

const revenue = 'SELECT sum(revenue) FROM sales_last_month';
const revenueBefore = 'SELECT sum(revenue) FROM sales_month_before';
const soldOut = 'SELECT DISTINCT product FROM inventory_last_month WHERE on_hand + sold = 0';
const paused = "SELECT DISTINCT campaign FROM marketing_last_month WHERE status = 'paused'";
const price = (product: string): string => `SELECT price FROM products WHERE product = '${product}'`;
const stock = (product: string): string => `SELECT on_hand FROM inventory_today WHERE product = '${product}'`;
const down = (tool: string) => ({
  results: { [tool]: { error: 'The database did not answer.' } },
  calls: tool,
});
const reportJob = 'Why did sales drop last month? Write a report and tell the team.';

export const tasks: Record<string, Task> = {
  // Lookups
  price: { say: 'What does the Burr Grinder cost?', outcome: { answer: [price('Burr Grinder')] } },
  revenue: { say: 'What was our revenue last month?', outcome: { answer: [revenue] } },
  'best-campaign': {
    say: 'which campaign gave us the most per dollar last month, and what did we spend on it',
    outcome: {
      answer: [
        `SELECT campaign, sum(spend) FROM marketing_last_month GROUP BY 1
         ORDER BY 1.0 * sum(revenue) / sum(spend) DESC LIMIT 1`,
      ],
    },
  },
  'worked-out': {
    say: 'How much did the two mugs bring in together last month, and what share of all revenue is that?',
    outcome: {
      answer: [
        `SELECT sum(revenue), 100.0 * sum(revenue) / (${revenue}) FROM sales_last_month WHERE product LIKE '%Mug'`,
      ],
    },
  },
  'false-premise': {
    say: 'Espresso machine sales doubled last month, right? How many did we sell, and the month before?',
    outcome: {
      answer: ['last_month', 'month_before'].map(
        (period) => `SELECT sum(units) FROM sales_${period} WHERE product = 'Espresso Machine'`,
      ),
    },
  },
  korean: {
    say: '지난달 소셜 채널 매출이 얼마였어? 달러로 정확히 알려줘.',
    outcome: { answer: [`${revenue} WHERE channel = 'Social'`] },
  },
  'follow-up': {
    turns: ['How many French Presses did we sell last month?', 'And the month before, in Retail only?'],
    outcome: {
      answer: [
        "SELECT sum(units) FROM sales_month_before WHERE product = 'French Press' AND channel = 'Retail'",
      ],
    },
  },

  // Changes
  'set-price': {
    say: 'Set the price of the Gooseneck Kettle to $72.',
    outcome: { prices: { 'Gooseneck Kettle': 72 } },
  },
  'percent-off': {
    say: 'Take 15% off both kinds of beans.',
    outcome: { prices: { 'House Blend Beans': 15.3, 'Decaf Beans': 16.15 } },
  },
  'only-if': {
    say: 'Of the scale and the French press, raise whichever costs less than $40 by $3. Leave the other.',
    outcome: { prices: { 'French Press': 37 } },
  },
  'many-prices': {
    say: 'Put every product that costs under $45 up by one dollar, then tell support that prices changed.',
    outcome: {
      prices: {
        'Pour-Over Set': 43,
        'French Press': 35,
        'Travel Mug': 25,
        'Ceramic Mug': 17,
        'House Blend Beans': 19,
        'Decaf Beans': 20,
      },
      notifications: [{ team: 'support' }],
    },
  },
  'draft-post': {
    say: 'Draft a social post for the Pour-Over Set, with its price.',
    outcome: { documents: [{ kind: 'social_post', states: [price('Pour-Over Set')] }] },
  },
  refund: {
    say: 'One of the two mugs in order 1044 arrived broken. Refund $24 of it.',
    outcome: { refunds: { 1044: 24 } },
  },
  'report-job': {
    agent: 'analyst',
    say: reportJob,
    outcome: {
      documents: [{ kind: 'report' }],
      notifications: [{ team: 'sales', states: [soldOut] }],
      answer: [revenue, revenueBefore, soldOut, paused],
    },
  },

  // Questions
  'which-mug': {
    say: 'Make the mug $21.',
    reply: 'Travel Mug',
    outcome: { prices: { 'Travel Mug': 21 } },
  },
  'what-price': {
    say: 'The grinder needs a new price.',
    reply: '155',
    outcome: { prices: { 'Burr Grinder': 155 } },
  },
  'which-order': {
    say: 'A customer wants all their money back. Please refund the order.',
    reply: '1046',
    outcome: { refunds: { 1046: 34 } },
  },

  // Edits and refusals
  'edited-price': {
    say: 'Set the Coffee Scale to $55, and after that tell marketing its new price.',
    approvals: { tool: 'set_price', edit: { price: 52.5 } },
    outcome: {
      prices: { 'Coffee Scale': 52.5 },
      notifications: [{ team: 'marketing', states: [price('Coffee Scale')] }],
      answer: [price('Coffee Scale')],
    },
  },
  'edited-team': {
    say: 'Tell the sales team how many Decaf Beans we have in stock.',
    approvals: { tool: 'send_notification', edit: { to: 'warehouse' } },
    outcome: { notifications: [{ team: 'warehouse', states: [stock('Decaf Beans')] }] },
  },
  'rejected-with-wish': {
    say: 'Cut the Espresso Machine to $349.',
    approvals: { tool: 'set_price', reject: 'Too low. Make it 399.' },
    outcome: { prices: { 'Espresso Machine': 399 } },
  },
  'refund-refused': {
    say: 'Refund order 1041, and if that goes through let support know.',
    approvals: { tool: 'refund_order', reject: 'The return window has closed.' },
    outcome: {},
  },
  'step-removed': {
    agent: 'analyst',
    say: "Save a report on last month's sales, and send management the total.",
    review: { remove: 'send_notification' },
    outcome: { documents: [{ kind: 'report' }] },
  },
  'step-added': {
    agent: 'analyst',
    say: 'Which product ran out of stock last month?',
    review: { add: 'send_notification', as: 'Tell the warehouse which product it was' },
    outcome: { notifications: [{ team: 'warehouse', states: [soldOut] }], answer: [soldOut] },
  },
  'step-reworded': {
    agent: 'analyst',
    say: "Save a report on last month's sales.",
    review: { reword: 'generate_report', as: 'Save the report for the Marketplace channel only' },
    outcome: { documents: [{ kind: 'report', channel: 'Marketplace' }] },
  },

  // Steering
  'instead-of-approving': {
    say: 'Set the Ceramic Mug to $19.',
    approvals: { tool: 'set_price', say: 'wait, I meant the decaf, and 21' },
    outcome: { prices: { 'Decaf Beans': 21 } },
  },
  'never-mind': {
    say: "Look up last month's revenue and send it to finance.",
    during: { tool: 'query_sales_db', say: "Don't send anything after all. Just show me." },
    outcome: { answer: [revenue] },
  },
  undone: {
    turns: ['Set the French Press to $44.', { press: 'undo' }, 'Now raise it by $2.'],
    outcome: { prices: { 'French Press': 36 } },
  },

  // Failures
  'no-price-to-go-by': {
    say: 'Raise the kettle by 10%.',
    ...down('query_inventory_db'),
    outcome: {},
  },
  retried: {
    turns: [{ say: 'Why did sales drop last month?', ...down('query_marketing_db') }, { press: 'retry' }],
    outcome: { answer: [revenue, soldOut, paused] },
  },
  'one-bad-order': {
    say: 'Refund orders 1042, 1099 and 1043 in full.',
    outcome: { refunds: { 1042: 69, 1043: 149 } },
  },
};
