import { change, digits, fell, given, n, pct, rose, usd } from '../write.ts';

const eur = (value: number): string => `«€${digits(value, 2)}»`;

export default [
  ...given(
    [
      [
        { order_id: 'A-58214' },
        {
          id: 'A-58214',
          status: 'shipped',
          placed_at: '2025-09-08T14:22:00Z',
          items: [
            { name: 'Linen duvet cover, queen', quantity: 1, unit_price: 139 },
            { name: 'Linen pillowcase', quantity: 4, unit_price: 24.5 },
          ],
          subtotal: 237,
          discount: { code: 'FALL15', amount: 35.55 },
          shipping: 8.95,
          tax: 16.62,
          total: 227.02,
          card_last4: '4417',
        },
      ],
      [
        { order_id: 'A-58214' },
        { carrier: 'UPS', tracking: '1Z84X2E90347715562', last_scan: 'Reno, NV', eta: '2025-09-12' },
      ],
    ],
    [
      'where is my order',
      `Order A-58214 (the duvet cover and «4» pillowcases, «$227.02» in total) has shipped[^1]. UPS last scanned it in Reno, NV, and expects to deliver it on **Friday, September 12**. Your tracking number is 1Z84X2E90347715562[^2].`,
    ],
    [
      'Did my promo code actually get applied? The total seems high',
      `Yes, FALL15 took «$35.55» off, which is ${pct(35.55 / 237, 0)} of your subtotal[^1]. Here's how the total adds up:

| | Amount |
|---|---:|
| Duvet cover | «$139.00» |
| Pillowcases («4» × «$24.50») | ${usd(4 * 24.5, 2)} |
| Discount | −«$35.55» |
| Shipping | «$8.95» |
| Tax | «$16.62» |
| **Total** | **«$227.02»** |

Shipping and tax together added ${usd(8.95 + 16.62, 2)}, which is probably why it looks higher than you expected[^1].`,
    ],
  ),
  ...given(
    [
      [
        { customer: 'cus_Qm81LzT', limit: 2 },
        {
          data: [
            {
              number: 'F3A1-0019',
              created: '2025-08-01',
              currency: 'usd',
              amount_paid: 41_867,
              status: 'paid',
              lines: [
                { description: 'Team plan', quantity: 19, unit_amount: 1800, amount: 34_200 },
                { description: 'Prorated seats added on Jul 10', quantity: 6, amount: 7667 },
              ],
            },
            {
              number: 'F3A1-0018',
              created: '2025-07-01',
              currency: 'usd',
              amount_paid: 23_400,
              status: 'paid',
              lines: [{ description: 'Team plan', quantity: 13, unit_amount: 1800, amount: 23_400 }],
            },
          ],
          has_more: true,
        },
      ],
    ],
    [
      'Why did my bill jump in August?',
      `Your August invoice was ${usd(418.67, 2)}, up ${usd(418.67 - 234, 2)} from July's ${usd(234, 2)}, because «6» seats were added on July 10[^1].

- **More seats:** you now pay for «19» instead of «13», at ${usd(18)} each. That adds ${usd(6 * 18)} a month[^1].
- **One-time proration:** ${usd(76.67, 2)} covers those seats for the rest of July[^1].

If nothing else changes, September's invoice should be ${usd(342, 2)}.`,
    ],
    [
      'Is the latest invoice paid?',
      `Yes. Invoice F3A1-0019, dated August 1, was paid in full (${usd(418.67, 2)})[^1].`,
    ],
  ),
  ...given(
    [
      [
        { order: '771930' },
        {
          order: '771930',
          items: [
            { name: 'Trail runner, size 10', price: '128.00' },
            { name: 'Merino socks', price: '19.00' },
          ],
          tax_rate: '0.0725',
          total: '157.66',
        },
      ],
      [
        { order: '771930', item: 'Trail runner, size 10' },
        {
          refund_id: 'rf_20931',
          status: 'pending',
          item_amount: '128.00',
          tax: '9.28',
          return_label_fee: '6.50',
          refunded: '130.78',
          arrives_in_business_days: { min: 5, max: 10 },
        },
      ],
    ],
    [
      'Refund the shoes please, they do not fit',
      `I've issued a refund of **«$130.78»** for the trail runners. That's the «$128.00» price plus «$9.28» in tax, less a «$6.50» return label fee[^2]. It should reach your original payment method in «5»–«10» business days (reference rf_20931)[^2].`,
    ],
  ),
  ...given(
    [
      [
        { employee: 'me' },
        {
          employee: 'Dana Whitlock',
          hours_per_day: 8,
          vacation: {
            balance_hours: 92,
            accrual_per_month: 10,
            scheduled_hours: 24,
            carryover_cap_hours: 40,
          },
          sick: { balance_hours: 36 },
          accruals_left_this_year: 3,
        },
      ],
    ],
    [
      'How much PTO do I have left?',
      `You have «92» hours of vacation (${n(92 / 8, 1)} days). «24» of those hours are already scheduled, so **${n(92 - 24)} hours, or ${n(68 / 8, 1)} days,** are free to book. You also have «36» hours of sick leave[^1].`,
    ],
    [
      'Will I lose any vacation at year end?',
      `You will unless you book more time off. With «3» more accruals of «10» hours each, and after the «24» hours you've scheduled, you'd finish the year with ${n(92 + 30 - 24)} hours. Only «40» carry over[^1], so plan to use another **${n(98 - 40)} hours** (a little over ${n(Math.floor(58 / 8))} days) before December 31.`,
    ],
  ),
  ...given(
    [
      [
        { metric: 'mrr_movements', months: ['2025-07', '2025-08'] },
        [
          {
            month: '2025-07',
            starting: 402_310,
            new: 24_880,
            expansion: 11_240,
            contraction: -3150,
            churn: -9420,
            ending: 425_860,
            customers: 1184,
          },
          {
            month: '2025-08',
            starting: 425_860,
            new: 21_470,
            expansion: 15_935,
            contraction: -2780,
            churn: -13_610,
            ending: 446_875,
            customers: 1213,
          },
        ],
      ],
    ],
    [
      'Give me the August MRR summary for the board update',
      `**MRR ended August at ${usd(446.875, 1, 'K')}, up ${rose(425_860, 446_875)} month over month**, which puts ARR at about ${usd((446_875 * 12) / 1e6, 2, 'M')}[^1].

- Net new MRR was ${usd(446_875 - 425_860)}, against ${usd(425_860 - 402_310)} in July[^1].
- New business slowed to «$21,470» (${change(24_880, 21_470, 0)}), while expansion grew ${rose(11_240, 15_935, 0)} to «$15,935»[^1].
- Churn rose to «$13,610», or ${pct(13_610 / 425_860)} of starting MRR (July: ${pct(9420 / 402_310)})[^1].
- We added a net ${n(1213 - 1184)} customers, for a total of «1,213»[^1].

Churn is the line the board is most likely to ask about.`,
    ],
    [
      "what's our ARPA right now",
      `About **${usd(446_875 / 1213)}** a month: «$446,875» of MRR across «1,213» customers at the end of August. It was ${usd(425_860 / 1184)} in July[^1].`,
    ],
  ),
  ...given(
    [
      [
        { sku: 'FLT-2210' },
        {
          sku: 'FLT-2210',
          name: 'HEPA replacement filter',
          locations: [
            { site: 'Columbus', on_hand: 412, reserved: 96 },
            { site: 'Dallas', on_hand: 138, reserved: 121 },
            { site: 'Fresno', on_hand: 265, reserved: 40 },
          ],
          avg_daily_sales: 31.4,
          lead_time_days: 21,
          unit_cost: 11.85,
        },
      ],
    ],
    [
      'Can we fill an order for 450 of FLT-2210?',
      `Yes, but not from a single warehouse. After reservations there are ${n(316 + 17 + 225)} units available: ${n(412 - 96)} in Columbus, ${n(265 - 40)} in Fresno and ${n(138 - 121)} in Dallas[^1]. Shipping «450» would leave only ${n(558 - 450)}, so I'd reorder at the same time.`,
    ],
    [
      'When do we run out of the HEPA filters?',
      `In roughly **${n(558 / 31.4)} days**. You have ${n(558)} unreserved units and sell about «31» a day. The supplier's lead time is «21» days[^1], so even an order placed today would arrive a few days late.`,
    ],
  ),
  ...given(
    [
      [
        {
          supplier: 'Norvik Packaging',
          lines: [
            { sku: 'BOX-M', quantity: 2400 },
            { sku: 'TAPE-48', quantity: 360 },
          ],
        },
        {
          po: 'PO-10482',
          status: 'sent',
          lines: [
            { sku: 'BOX-M', quantity: 2400, unit_cost: 0.62 },
            { sku: 'TAPE-48', quantity: 360, unit_cost: 1.95 },
          ],
          freight: 145,
          total: 2335,
          expected: '2025-10-06',
        },
      ],
    ],
    [
      'Order 2400 medium boxes and 360 rolls of tape from Norvik',
      `Purchase order **PO-10482** has been sent to Norvik Packaging[^1]:

- «2,400» medium boxes at «$0.62»: ${usd(2400 * 0.62, 2)}
- «360» rolls of tape at «$1.95»: ${usd(360 * 1.95, 2)}
- Freight: «$145.00»

The total is **«$2,335.00»**, and delivery is expected on October 6[^1].`,
    ],
  ),
  ...given(
    [
      [
        { period: 'last_month', group_by: 'campaign' },
        [
          {
            campaign: 'Brand search',
            spend: 4218.4,
            impressions: 88_410,
            clicks: 7962,
            conversions: 486,
            revenue: 39_104.5,
          },
          {
            campaign: 'Retargeting',
            spend: 6530.12,
            impressions: 612_300,
            clicks: 5878,
            conversions: 214,
            revenue: 19_872.3,
          },
          {
            campaign: 'Prospecting video',
            spend: 11_940.75,
            impressions: 1_842_770,
            clicks: 9216,
            conversions: 127,
            revenue: 10_388.9,
          },
        ],
      ],
    ],
    [
      'Which campaigns are worth the money?',
      `Brand search and Retargeting earn back their spend; Prospecting video doesn't[^1].

| Campaign | Spend | Revenue | ROAS | Cost per conversion |
|---|---:|---:|---:|---:|
| Brand search | ${usd(4218.4)} | ${usd(39_104.5)} | ${n(39_104.5 / 4218.4, 1, 'x')} | ${usd(4218.4 / 486, 2)} |
| Retargeting | ${usd(6530.12)} | ${usd(19_872.3)} | ${n(19_872.3 / 6530.12, 1, 'x')} | ${usd(6530.12 / 214, 2)} |
| Prospecting video | ${usd(11_940.75)} | ${usd(10_388.9)} | ${n(10_388.9 / 11_940.75, 1, 'x')} | ${usd(11_940.75 / 127, 2)} |

Video took ${pct(11_940.75 / (4218.4 + 6530.12 + 11_940.75), 0)} of the budget but brought in just ${pct(10_388.9 / (39_104.5 + 19_872.3 + 10_388.9), 0)} of the revenue[^1].`,
    ],
    [
      'CTR on the video campaign?',
      `It was ${pct(9216 / 1_842_770, 2)} last month: «9,216» clicks on about ${n(1.84277, 2, ' million')} impressions[^1].`,
    ],
  ),
  ...given(
    [
      [
        { tracking: 'MSKU7741920' },
        {
          container: 'MSKU7741920',
          port: 'Long Beach',
          status: 'customs_hold',
          gross_weight_kg: 18_460,
          cartons: 742,
          free_days: 4,
          days_at_terminal: 9,
          demurrage_per_day_usd: 185,
        },
      ],
    ],
    [
      "What's going on with container MSKU7741920 and is it costing us?",
      `It's on a customs hold at Long Beach and has been at the terminal for «9» days. The first «4» were free, so you've run up ${n(9 - 4)} days of demurrage at «$185» a day, or **${usd(5 * 185)}** so far[^1]. Another week on hold would add ${usd(7 * 185)}.`,
    ],
    [
      'How big is that shipment?',
      `It holds «742» cartons and weighs «18,460 kg» gross (about ${n(18.46, 1)} tonnes)[^1].`,
    ],
  ),
  ...given(
    [
      [
        { account: 'current' },
        {
          plan: 'Growth',
          cycle_ends: '2025-09-30',
          api_calls: { used: 1_683_204, included: 2_000_000 },
          storage_gb: { used: 412.7, included: 500 },
          seats: { used: 23, included: 25 },
          overage: 'API calls beyond the plan cost $0.40 per 1,000.',
        },
      ],
    ],
    [
      'Are we close to any limits?',
      `You're within all three, but none has much room[^1]:

- **Seats:** «23» of «25» (${pct(23 / 25, 0)})
- **API calls:** ${n(1.683204, 2, 'M')} of «2M» (${pct(1_683_204 / 2e6, 0)}), with about ${n(317_000)} left until September 30
- **Storage:** «412.7 GB» of «500 GB» (${pct(412.7 / 500, 0)})`,
    ],
    [
      'What would we pay if we hit 2.5 million calls?',
      `Your plan includes «2 million» calls, and extra calls cost «$0.40» per «1,000»[^1]. At «2.5 million» you'd be ${n(2.5e6 - 2e6)} over, which comes to **${usd(500 * 0.4)}** on top of your usual bill.`,
    ],
  ),
  ...given(
    [
      [
        { report: 'profit_and_loss', periods: ['2025-Q2', '2024-Q2'] },
        {
          currency: 'USD',
          rows: [
            { line: 'Revenue', current: 3_482_900, prior: 2_914_300 },
            { line: 'Cost of goods sold', current: 1_497_650, prior: 1_180_290 },
            { line: 'Gross profit', current: 1_985_250, prior: 1_734_010 },
            { line: 'Sales and marketing', current: 742_100, prior: 688_400 },
            { line: 'General and administrative', current: 519_880, prior: 497_250 },
            { line: 'Operating income', current: 723_270, prior: 548_360 },
          ],
        },
      ],
    ],
    [
      'How did Q2 compare with last year?',
      `Q2 was a stronger quarter. Revenue grew ${rose(2_914_300, 3_482_900)} to ${usd(3.4829, 2, 'M')}, and operating income rose ${rose(548_360, 723_270, 0)} to ${usd(723.27, 0, 'K')}[^1]. Operating expenses grew only ${rose(688_400 + 497_250, 742_100 + 519_880)}, which lifted operating margin from ${pct(548_360 / 2_914_300)} to ${pct(723_270 / 3_482_900)}.

The weak spot is cost of goods, up ${rose(1_180_290, 1_497_650)}. That pulled gross margin down ${n((1_734_010 / 2_914_300 - 1_985_250 / 3_482_900) * 100, 1)} points to ${pct(1_985_250 / 3_482_900)}[^1].`,
    ],
    [
      'How much did we spend on sales and marketing in Q2?',
      `«$742,100», which is ${pct(742_100 / 3_482_900)} of revenue and ${usd(742_100 - 688_400)} more than in Q2 2024[^1].`,
    ],
  ),
  ...given(
    [
      [
        { query: 'travel meal limit' },
        {
          title: 'Travel and expenses policy',
          section: '4.2',
          text: 'Meals are reimbursed up to $75 per day on domestic trips and $110 per day abroad. Receipts are required for any item over $25. Mileage is paid at $0.70 per mile. Submit claims within 45 days.',
        },
      ],
    ],
    [
      "What's the meal allowance when I travel?",
      `Up to «$75» a day on domestic trips and «$110» a day abroad. Keep receipts for anything over «$25», and submit your claim within «45» days (travel policy, section 4.2)[^1].`,
    ],
    [
      'I drove 186 miles to a client and spent $92 on meals that day. What do I get back?',
      `You can claim **${usd(186 * 0.7 + 75, 2)}**. Mileage is «186» miles at «$0.70», or ${usd(186 * 0.7, 2)}, and meals are capped at «$75» a day[^1], so ${usd(92 - 75)} of your «$92» won't be covered.`,
    ],
  ),
  ...given(
    [
      [
        { owner: 'me', closing: 'this_quarter' },
        {
          quota: 450_000,
          closed_won: 287_500,
          open: [
            {
              account: 'Halden Foods',
              stage: 'Negotiation',
              amount: 96_000,
              probability: 0.8,
              close: '2025-09-19',
            },
            {
              account: 'Brightwater Clinics',
              stage: 'Proposal',
              amount: 64_500,
              probability: 0.5,
              close: '2025-09-26',
            },
            {
              account: 'Ostrom Tools',
              stage: 'Proposal',
              amount: 38_200,
              probability: 0.5,
              close: '2025-09-29',
            },
            {
              account: 'Pell & Avery',
              stage: 'Discovery',
              amount: 120_000,
              probability: 0.1,
              close: '2025-09-30',
            },
          ],
        },
      ],
    ],
    [
      'Am I going to hit quota?',
      `It's within reach, but tight. You've closed «$287,500» of «$450,000» (${pct(287_500 / 450_000, 0)}), leaving a gap of ${usd(450_000 - 287_500)}. Your «4» open deals total ${usd(96_000 + 64_500 + 38_200 + 120_000)}, or ${usd(96_000 * 0.8 + 64_500 * 0.5 + 38_200 * 0.5 + 12_000)} weighted by probability[^1].

Winning Halden Foods («$96,000») and Brightwater Clinics («$64,500») would still leave you ${usd(162_500 - 96_000 - 64_500)} short, so you need Ostrom Tools too[^1].`,
    ],
    [
      "What's my next deal to close?",
      `Halden Foods, due September 19. It's a «$96K» deal in Negotiation, at ${pct(0.8, 0)} probability[^1].`,
    ],
  ),
  ...given(
    [
      [
        { subscription: 'sub_8812', interval: 'year' },
        {
          ok: true,
          plan: 'Pro',
          previous: { interval: 'month', price: 29 },
          current: { interval: 'year', price: 288 },
          unused_time_credit: 17.4,
          charged_now: 270.6,
          renews_on: '2026-09-13',
        },
      ],
    ],
    [
      'Switch me to annual billing',
      `You're now on annual Pro at «$288» a year. I applied a «$17.40» credit for the rest of this month, so today's charge was **«$270.60»**[^1]. That works out to ${usd(288 / 12)} a month instead of «$29», saving you ${usd(29 * 12 - 288)} a year. Your plan renews on September 13, 2026[^1].`,
    ],
  ),
  ...given(
    [
      [
        { collection: 'Outdoor', percent: -20 },
        {
          updated: [
            { product: 'Folding camp chair', old_price: 54.99, new_price: 43.99 },
            { product: 'Two-person hammock', old_price: 79, new_price: 63.2 },
            { product: 'LED lantern', old_price: 32.5, new_price: 26 },
          ],
          skipped: [{ product: 'Cooler 45 qt', price: 189, reason: 'minimum advertised price' }],
        },
      ],
      [{ segment: 'Outdoor buyers', template: 'sale' }, undefined],
    ],
    [
      'Take 20% off the Outdoor collection and email the customers about it',
      `I cut prices by «20%» on ${n(3)} of the ${n(4)} Outdoor products[^1]:

| Product | Was | Now |
|---|---:|---:|
| Folding camp chair | «$54.99» | «$43.99» |
| Two-person hammock | «$79.00» | «$63.20» |
| LED lantern | «$32.50» | «$26.00» |

The Cooler 45 qt stays at «$189.00» because of its minimum advertised price[^1]. **The email wasn't sent**, as that step failed. Would you like me to try it again?`,
    ],
  ),
  ...given(
    [
      [
        { payslip: 'latest' },
        {
          pay_date: '2025-09-15',
          frequency: 'semi-monthly',
          gross: 3958.33,
          deductions: {
            federal_tax: 462.18,
            state_tax: 171.42,
            social_security: 236.61,
            medicare: 55.34,
            retirement_401k: 237.5,
            health: 142,
          },
          net: 2653.28,
          ytd_gross: 67_291.61,
        },
      ],
    ],
    [
      'Where does my paycheck go?',
      `Of your «$3,958.33» gross pay on September 15, you took home **«$2,653.28»**, about ${pct(2653.28 / 3958.33, 0)}[^1]. The other ${usd(3958.33 - 2653.28, 2)} went to:

- Taxes: ${usd(462.18 + 171.42 + 236.61 + 55.34, 2)} (federal «$462.18», state «$171.42», Social Security «$236.61», Medicare «$55.34»)
- 401(k): «$237.50»
- Health insurance: «$142.00»`,
    ],
    [
      'What percent am I putting in my 401k?',
      `You're contributing ${pct(237.5 / 3958.33, 0)} of gross pay, which was «$237.50» on your last paycheck[^1].`,
    ],
  ),
  ...given(
    [
      [
        { experiment: 'checkout-one-page' },
        {
          status: 'running',
          days: 18,
          variants: [
            { name: 'control', visitors: 24_816, orders: 794 },
            { name: 'one_page', visitors: 24_703, orders: 902 },
          ],
          p_value: 0.006,
        },
      ],
    ],
    [
      'Is the one-page checkout winning?',
      `Yes. It converts at **${pct(902 / 24_703, 2)}** against ${pct(794 / 24_816, 2)} for the control, a relative lift of about ${rose(794 / 24_816, 902 / 24_703, 0)}. With ${n(24_816 + 24_703)} visitors over «18» days and a p-value of «0.006», that's unlikely to be chance[^1].`,
    ],
  ),
  ...given(
    [
      [
        { customer: 'Tessier GmbH', status: 'open' },
        {
          as_of: '2025-09-15',
          currency: 'EUR',
          credit_limit: 25_000,
          invoices: [
            { number: 'INV-3307', amount: 8420.5, paid: 3000, days_overdue: 47 },
            { number: 'INV-3391', amount: 6175, paid: 0, days_overdue: 12 },
            { number: 'INV-3456', amount: 4890.25, paid: 0, days_overdue: 0 },
          ],
        },
      ],
    ],
    [
      'How much does Tessier owe us?',
      `Tessier GmbH owes **${eur(5420.5 + 6175 + 4890.25)}**, of which ${eur(5420.5 + 6175)} is overdue[^1]:

1. INV-3307: ${eur(8420.5 - 3000)} left after a «€3,000» part payment, «47» days late
2. INV-3391: «€6,175.00», «12» days late
3. INV-3456: «€4,890.25», not yet due`,
    ],
    [
      'Draft a short reminder for their oldest invoice',
      `Here's a draft, which I haven't sent:

> Hello,
>
> Thank you for your payment of «€3,000.00» toward invoice INV-3307 («€8,420.50»). The remaining ${eur(5420.5)} is now «47» days past due[^1]. Could you let us know when we can expect it?
>
> Kind regards`,
    ],
  ),
  ...given(
    [
      [
        { member: 'me' },
        {
          tier: 'Silver',
          points: 18_340,
          point_value_usd: 0.008,
          expiring: { points: 2150, on: '2025-12-31' },
          nights_this_year: 22,
          gold_requires_nights: 30,
        },
      ],
    ],
    [
      'How many points do I have and what are they worth?',
      `You have **«18,340» points**, worth about ${usd(18_340 * 0.008)}. Note that «2,150» of them expire on December 31[^1].`,
    ],
    [
      'How far am I from Gold?',
      `Just ${n(30 - 22)} more nights. You've stayed «22» this year, and Gold takes «30»[^1].`,
    ],
  ),
  ...given(
    [
      [
        { team: 'support', weeks: 2 },
        {
          this_week: {
            created: 1247,
            solved: 1182,
            median_first_reply_minutes: 94,
            csat: 0.912,
            reopened: 58,
          },
          last_week: {
            created: 1063,
            solved: 1071,
            median_first_reply_minutes: 61,
            csat: 0.938,
            reopened: 41,
          },
        },
      ],
    ],
    [
      'How did support do this week?',
      `It was a busier week, and service slipped a little. New tickets rose ${rose(1063, 1247, 0)} to «1,247» and the team solved «1,182», so the backlog grew by ${n(1247 - 1182)}[^1]. Median first reply went from «61» to «94» minutes, and satisfaction dropped ${n(93.8 - 91.2, 1)} points to ${pct(0.912)}[^1].`,
    ],
  ),
  ...given(
    [
      [
        { from: '60607', to: '98109', weight_lb: 42 },
        [
          { service: 'Ground', price: 48.73, transit_days: 4 },
          { service: '2-Day', price: 126.4, transit_days: 2 },
          { service: 'Overnight', price: 241.15, transit_days: 1 },
        ],
      ],
    ],
    [
      'Cheapest way to get a 42 lb box to Seattle within 2 days?',
      `2-Day, at **«$126.40»**. It's ${usd(241.15 - 126.4, 2)} cheaper than Overnight («$241.15»). If the box can wait «4» days, Ground is only «$48.73», about ${fell(126.4, 48.73, 0)} less[^1].`,
    ],
  ),
  ...given(
    [
      [
        {},
        [
          { name: 'Checking', last4: '2209', balance: 4312.86 },
          { name: 'Savings', last4: '7741', balance: 15_870.12 },
        ],
      ],
      [
        { from: '2209', to: '7741', amount: 1250 },
        { status: 'completed', confirmation: 'TR-9930417', amount: 1250 },
      ],
    ],
    [
      'Move $1,250 from checking to savings',
      `Done. I moved «$1,250.00» to savings (confirmation TR-9930417)[^2]. That leaves ${usd(4312.86 - 1250, 2)} in checking ••2209 and brings savings ••7741 to ${usd(15_870.12 + 1250, 2)}[^1][^2].`,
    ],
  ),
  ...given(
    [
      [
        { job: 'Senior Backend Engineer' },
        {
          req: 'R-2041',
          days_open: 52,
          salary_range: { min: 165_000, max: 198_000 },
          funnel: { applied: 386, screened: 71, technical: 28, onsite: 9, offered: 3, accepted: 1 },
          openings: 2,
        },
      ],
    ],
    [
      'How is hiring going for the backend role?',
      `After «52» days you've filled «1» of «2» openings. Of «386» applicants, «71» (${pct(71 / 386, 0)}) were screened, «28» did the technical round, «9» came onsite and «3» got offers[^1]. Past the first screen, the biggest drop-off by count is before the technical round, where ${n(71 - 28)} candidates fell out.`,
    ],
    [
      'Is 190k within band for this req?',
      `Yes. The band for R-2041 is «$165,000»–«$198,000»[^1], so «$190,000» is ${usd(198_000 - 190_000)} under the top and about ${rose(181_500, 190_000)} above the ${usd((165_000 + 198_000) / 2)} midpoint.`,
    ],
  ),
  ...given(
    [
      [
        { file: 'expo-leads.csv', list: 'Expo 2025' },
        'Import finished. 1,462 rows read: 1,208 contacts created, 197 updated, 57 skipped (41 invalid email, 16 unsubscribed).',
      ],
    ],
    [
      'Import the expo leads',
      `The import is finished, and ${n(1208 + 197)} of the «1,462» rows are now in the Expo 2025 list: «1,208» new contacts and «197» updated ones. The other «57» were skipped, «41» for an invalid email address and «16» because they had unsubscribed[^1].`,
    ],
  ),
  ...given(
    [
      [
        { booking: 'HX7Q2M' },
        {
          booking: 'HX7Q2M',
          check_in: '2025-10-17',
          nights: 3,
          nightly_rate: 214,
          taxes_and_fees: 96.3,
          paid: 738.3,
          cancellation: { free_until: '2025-10-10', fee_after: 'first night' },
          today: '2025-10-13',
        },
      ],
    ],
    [
      'What happens if I cancel now?',
      `Free cancellation ended on October 10, so you'd be charged the first night («$214») and get back **${usd(738.3 - 214, 2)}** of the «$738.30» you paid[^1]. I haven't cancelled anything yet.`,
    ],
  ),
];
