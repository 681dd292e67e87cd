// Correct answers in English, with the tool results they rest on. The data is invented and the amounts
// are model-labelled.
import { csv, day, mean, month, one, seeded, sum, times, top, where } from '../data.ts';
import { change, digits, fell, given, inEnglish, n, pct, rose, signed, usd } from '../write.ts';

const gbp = (value: number, places = 0, unit = ''): string => `«£${digits(value, places)}${unit}»`;
const eur = (value: number, places = 0, unit = ''): string => `«€${digits(value, places)}${unit}»`;
const nth = <Item>(items: readonly Item[], index: number): Item => items[index % items.length] as Item;

const small = [
  ...given(
    [
      [
        { claim: 'DC-771902' },
        {
          claim: 'DC-771902',
          service_date: '2026-02-17',
          status: 'processed',
          lines: [
            { code: 'D2740', service: 'Porcelain crown', billed: 1385, allowed: 1040, plan_paid: 495 },
            { code: 'D0220', service: 'X-ray', billed: 42, allowed: 31, plan_paid: 31 },
          ],
          deductible_applied: 50,
          patient_responsibility: 545,
        },
      ],
      [
        { plan_year: 2026 },
        { annual_maximum: 1750, used: 714, coverage_pct: { preventive: 100, basic: 80, major: 50 } },
      ],
    ],
    [
      'Why do I owe so much for my crown?',
      `Crowns count as major work, which your plan covers at «50%» after the deductible[^2].

- Your dentist billed «$1,385», and the in-network rate brought that down to «$1,040».
- Your «$50» deductible came off first, leaving ${usd(1040 - 50)}.
- The plan paid half of that, «$495».

That leaves **«$545»** for you to pay. The X-ray was covered in full[^1].`,
    ],
    [
      'How much dental benefit do I have left this year?',
      `You have **${usd(1750 - 714)}** left for 2026. You've used «$714» of your «$1,750» annual maximum, or about ${pct(714 / 1750, 0)}[^2].`,
    ],
  ),
  ...given(
    [
      [
        { pickup: 'Faro Airport', from: '2026-05-09', to: '2026-05-15' },
        {
          currency: 'EUR',
          days: 6,
          offers: [
            { class: 'Mini', gearbox: 'manual', seats: 4, per_day: 23.4, total: 140.4, deposit: 900 },
            { class: 'Compact', gearbox: 'automatic', seats: 5, per_day: 38.15, total: 228.9, deposit: 1100 },
            { class: 'SUV', gearbox: 'automatic', seats: 5, per_day: 57.8, total: 346.8, deposit: 1500 },
          ],
          extras_per_day: { child_seat: 7.5, full_cover: 16.9, second_driver: 6.25 },
        },
      ],
    ],
    [
      'What automatics do you have in Faro for May 9-15?',
      `There are two automatics available for those dates[^1]:

| Car | Per day | Total | Deposit |
|---|---:|---:|---:|
| Compact | «€38.15» | «€228.90» | «€1,100» |
| SUV | «€57.80» | «€346.80» | «€1,500» |

Both seat five. Unless you need the luggage space, the Compact saves you ${eur(346.8 - 228.9, 2)}.`,
    ],
    [
      'Compact with a child seat and full cover, what would that come to?',
      `That comes to **${eur(228.9 + 6 * 7.5 + 6 * 16.9, 2)}** for the «6» days[^1]:

- Compact automatic: «€228.90»
- Child seat: ${eur(6 * 7.5, 2)} («€7.50» a day)
- Full cover: ${eur(6 * 16.9, 2)} («€16.90» a day)

Would you like me to reserve it?`,
    ],
  ),
  ...given(
    [
      [
        { employee: 'me', periods: 2 },
        [
          {
            pay_date: '2026-03-13',
            gross: 3269.23,
            federal_tax: 351.18,
            state_tax: 138.62,
            fica: 243.06,
            retirement: 130.77,
            health: 92,
            net: 2313.6,
          },
          {
            pay_date: '2026-03-27',
            gross: 3269.23,
            federal_tax: 322.41,
            state_tax: 132.15,
            fica: 243.06,
            retirement: 261.54,
            health: 92,
            net: 2218.07,
          },
        ],
      ],
    ],
    [
      'My last paycheck was smaller. What happened?',
      `Your take-home pay dropped by ${usd(2313.6 - 2218.07, 2)}, from «$2,313.60» on March 13 to «$2,218.07» on March 27, because your retirement contribution doubled from «$130.77» to «$261.54»[^1].

Since that contribution is pre-tax, you also paid ${usd(351.18 - 322.41, 2)} less in federal tax and ${usd(138.62 - 132.15, 2)} less in state tax. Your gross pay didn't change.`,
    ],
    [
      'what percent am I putting into retirement now',
      `You're now contributing **${pct(261.54 / 3269.23, 0)}**: «$261.54» out of «$3,269.23» gross per paycheck. On the previous one it was ${pct(130.77 / 3269.23, 0)}[^1].`,
    ],
  ),
  ...given(
    [
      [
        { metric: 'mrr_movements', month: '2026-04' },
        {
          starting_mrr: 418_260,
          new: 31_940,
          expansion: 14_385,
          contraction: -4120,
          churn: -11_675,
          ending_mrr: 448_790,
          customers: 1263,
          churned_customers: 37,
        },
      ],
    ],
    [
      'Give me the April MRR bridge',
      `MRR grew ${rose(418_260, 448_790)} in April, ending at **${usd(448.79, 1, 'k')}**[^1].

| | MRR |
|---|---:|
| Opening | «$418,260» |
| New business | «+$31,940» |
| Expansion | «+$14,385» |
| Contraction | «−$4,120» |
| Churn | «−$11,675» |
| **Closing** | **«$448,790»** |

Net new MRR was ${usd(448_790 - 418_260)}. Expansion on its own more than covered churn.`,
    ],
    [
      "What's our ARR right now?",
      `About **${usd((448_790 * 12) / 1e6, 2, 'M')}**, annualizing April's closing MRR of «$448,790». Across «1,263» customers, that's an average of ${usd(448_790 / 1263)} per customer per month[^1].`,
    ],
    [
      'How bad was churn in April?',
      `You lost «37» customers and «$11,675» of MRR, which is ${pct(11_675 / 418_260)} of the «$418,260» you started the month with. Downgrades took another «$4,120», for a total loss of ${usd(11_675 + 4120)}[^1].`,
    ],
  ),
  ...given(
    [
      [
        { origin: 'Busan', destination: 'Rotterdam', container: '40HC' },
        {
          quotes: [
            {
              carrier: 'Bluefin Line',
              transit_days: 38,
              ocean: 2840,
              bunker: 465,
              terminal: 310,
              total_usd: 3615,
              on_time: 0.64,
            },
            {
              carrier: 'Meridian Ocean',
              transit_days: 33,
              ocean: 3190,
              bunker: 420,
              terminal: 335,
              total_usd: 3945,
              on_time: 0.81,
            },
            {
              carrier: 'Northgate',
              transit_days: 44,
              ocean: 2555,
              bunker: 490,
              terminal: 295,
              total_usd: 3340,
              on_time: 0.58,
            },
          ],
          valid_until: '2026-06-30',
        },
      ],
    ],
    [
      'Compare the quotes for Busan to Rotterdam',
      `Northgate is the cheapest, and Meridian Ocean is the fastest and most reliable[^1].

| Carrier | All-in per container | Transit | On time |
|---|---:|---:|---:|
| Northgate | «$3,340» | «44» days | «58%» |
| Bluefin Line | «$3,615» | «38» days | «64%» |
| Meridian Ocean | «$3,945» | «33» days | «81%» |

Meridian costs ${usd(3945 - 3340)} (${rose(3340, 3945, 0)}) more than Northgate but arrives ${n(44 - 33)} days sooner. All three quotes are valid until June 30.`,
    ],
    [
      'We have 14 containers. Total with Bluefin?',
      `For «14» containers at «$3,615» each, Bluefin Line comes to **${usd(14 * 3615)}**, including bunker and terminal charges[^1].`,
    ],
  ),
  ...given(
    [
      [
        { account: 'mortgage' },
        {
          product: '5-year fixed',
          rate: '4.19%',
          balance: '187432.56',
          original_loan: '224000.00',
          monthly_payment: '1206.04',
          currency: 'GBP',
          fixed_until: '2027-10-31',
          overpayment_allowance: '19180.00',
          overpaid_this_year: '3500.00',
          early_repayment_charge: '2%',
        },
      ],
    ],
    [
      'How much of my mortgage have I paid off?',
      `You've repaid **${gbp(224_000 - 187_432.56, 2)}** of the original «£224,000», about ${pct(1 - 187_432.56 / 224_000, 0)}. The remaining balance is «£187,432.56», and your «4.19%» rate is fixed until 31 October 2027[^1].`,
    ],
    [
      'Can I overpay £20,000 without a fee?',
      `Not all of it. Your allowance this year is «£19,180» and you've already overpaid «£3,500», so you can pay another **${gbp(19_180 - 3500)}** fee-free[^1].

Paying «£20,000» would put you ${gbp(20_000 - 15_680)} over the limit. The «2%» early repayment charge on that part would be ${gbp(4320 * 0.02, 2)}.`,
    ],
  ),
  ...given(
    [
      [
        { query: 'checked baggage fees' },
        {
          results: [
            {
              title: 'Baggage allowance',
              text: 'Economy Light includes one cabin bag of up to 8 kg. A checked bag of up to 23 kg costs $45 online or $70 at the airport, each way. Bags from 23 to 32 kg incur a $95 overweight fee. Bags above 32 kg must travel as cargo.',
            },
          ],
        },
      ],
    ],
    [
      'Should I pay for my bag now or at the airport?',
      `Pay now. A checked bag (up to «23» kg) is «$45» online and «$70» at the airport, so you save ${usd(70 - 45)} each way, or ${usd(2 * 25)} on a round trip[^1].`,
    ],
    [
      'My suitcase weighs 26 kg. What will it cost?',
      `At «26» kg it's ${n(26 - 23)} kg over the «23» kg limit, so you'd pay the «$95» overweight fee on top of the «$45» online bag fee: **${usd(95 + 45)}** each way[^1]. If you can move a few things into your cabin bag (up to «8» kg), you'll avoid the surcharge.`,
    ],
  ),
  ...given(
    [
      [
        { experiment: 'onboarding-checklist' },
        {
          status: 'running',
          variants: [
            { name: 'control', users: 8412, activated: 2187 },
            { name: 'checklist', users: 8377, activated: 2446 },
          ],
          p_value: 0.000004,
          target_sample: 24_000,
        },
      ],
    ],
    [
      'Is the checklist experiment winning?',
      `Yes, so far. The checklist activated **${pct(2446 / 8377)}** of users («2,446» of «8,377»), against ${pct(2187 / 8412)} for control («2,187» of «8,412»). That's a gain of ${n((2446 / 8377 - 2187 / 8412) * 100, 1)} percentage points, or a ${rose(2187 / 8412, 2446 / 8377, 0)} relative lift, and it's statistically significant[^1].`,
    ],
    [
      'How far along is it?',
      `It has enrolled ${n(8412 + 8377)} of the planned «24,000» users, so it's about ${pct(16_789 / 24_000, 0)} complete, with ${n(24_000 - 16_789)} to go[^1].`,
    ],
  ),
  ...given(
    [
      [
        { patient: 'me', panel: 'lipid' },
        {
          unit: 'mg/dL',
          results: [
            { date: '2025-10-06', total: 238, ldl: 158, hdl: 44, triglycerides: 180 },
            { date: '2026-04-13', total: 197, ldl: 119, hdl: 49, triglycerides: 145 },
          ],
          reference: { total: '<200', ldl: '<100', hdl: '>40', triglycerides: '<150' },
        },
      ],
    ],
    [
      'Did my cholesterol improve?',
      `Yes, all four values improved between October and April[^1]:

| mg/dL | October | April | Reference |
|---|---:|---:|---|
| Total cholesterol | «238» | «197» | under «200» |
| LDL | «158» | «119» | under «100» |
| HDL | «44» | «49» | over «40» |
| Triglycerides | «180» | «145» | under «150» |

Your LDL fell by about ${fell(158, 119, 0)}, though it's still ${n(119 - 100)} mg/dL above the reference limit. Your clinician can tell you what target is right for you.`,
    ],
  ),
  ...given(
    [
      [
        { project: 'Alder Street renovation' },
        {
          columns: ['trade', 'budget', 'spent'],
          rows: [
            ['Demolition', 18_500, 17_240],
            ['Electrical', 46_000, 53_870],
            ['Plumbing', 38_200, 41_115],
            ['Drywall', 27_400, 12_960],
            ['Flooring', 33_900, 8450],
          ],
        },
      ],
    ],
    [
      'Which trades are over budget?',
      `Two trades are over[^1]:

- **Electrical**: «$53,870» spent against «$46,000», ${usd(53_870 - 46_000)} over (${change(46_000, 53_870)})
- **Plumbing**: «$41,115» spent against «$38,200», ${usd(41_115 - 38_200)} over (${change(38_200, 41_115)})

The combined overrun is ${usd(7870 + 2915)}.`,
    ],
    [
      'How much is left overall?',
      `**${usd(164_000 - 133_635)}** is left. You've spent ${usd(17_240 + 53_870 + 41_115 + 12_960 + 8450)} of the ${usd(18_500 + 46_000 + 38_200 + 27_400 + 33_900)} budget (${pct(133_635 / 164_000, 0)})[^1].

That's tight: drywall and flooring still have ${usd(27_400 - 12_960)} and ${usd(33_900 - 8450)} of budgeted work to go, which is more than what remains.`,
    ],
  ),
  ...given(
    [
      [
        { member: 'me' },
        {
          tier: 'Silver',
          points: 48_350,
          expiring: { points: 6200, on: '2026-08-31' },
          nights_this_year: 27,
          next_tier: { name: 'Gold', nights: 40 },
        },
      ],
      [
        { city: 'Lisbon', nights: 3 },
        [
          { hotel: 'Casa do Miradouro', points_per_night: 14_500, cash_per_night: 168 },
          { hotel: 'Tejo Riverside', points_per_night: 21_000, cash_per_night: 254 },
        ],
      ],
    ],
    [
      'Do I have enough points for 3 nights in Lisbon?',
      `Yes, at **Casa do Miradouro**. It's «14,500» points a night, or ${n(3 * 14_500)} for the stay[^2]. You have «48,350»[^1], so you'd have ${n(48_350 - 43_500)} left over.

Tejo Riverside would take ${n(3 * 21_000)} points, which is ${n(63_000 - 48_350)} more than you have.`,
    ],
    [
      'How close am I to Gold?',
      `You need **${n(40 - 27)} more nights**. You've stayed «27» this year and Gold starts at «40». Also worth knowing: «6,200» of your points expire on August 31[^1].`,
    ],
  ),
  ...given(
    [
      [
        { role: 'Account Executive', quarter: '2026-Q1' },
        {
          applied: 684,
          screened: 142,
          interviewed: 47,
          offers: 12,
          hired: 9,
          median_days_to_hire: 41,
          spend_usd: 38_700,
        },
      ],
      [
        { role: 'Account Executive', quarter: '2025-Q4' },
        {
          applied: 519,
          screened: 128,
          interviewed: 39,
          offers: 11,
          hired: 6,
          median_days_to_hire: 53,
          spend_usd: 34_200,
        },
      ],
    ],
    [
      'Summarize AE hiring in Q1 vs Q4',
      `Q1 was the stronger quarter, with «9» hires[^1] compared with «6» in Q4[^2].

- **Applications** rose ${rose(519, 684, 0)}, from «519» to «684».
- **Offer acceptance** improved from ${pct(6 / 11, 0)} to ${pct(9 / 12, 0)}.
- **Median time to hire** fell by ${n(53 - 41)} days, to «41».
- **Cost per hire** dropped from ${usd(34_200 / 6)} to ${usd(38_700 / 9)}, even though total spend went up.`,
    ],
    [
      'Where did we lose the most candidates in Q1?',
      `At the first step. Only «142» of «684» applicants (${pct(142 / 684)}) made it to a screen. After that, «47» were interviewed (${pct(47 / 142)} of those screened) and «12» received offers[^1].`,
    ],
  ),
  ...given(
    [
      [
        { workspace: 'studio-north' },
        {
          quota_gb: 2000,
          used_gb: 1846.3,
          by_type: { video: 1210.4, images: 388.9, documents: 94.2, trash: 152.8 },
          addon: { gb: 500, price_cents: 1499, interval: 'month' },
        },
      ],
    ],
    [
      'Why am I getting storage warnings?',
      `Your workspace is ${pct(1846.3 / 2000, 0)} full, at about ${n(1.8463, 2)} TB of «2» TB. Video takes up the most, «1,210.4» GB, or roughly two thirds of what you've stored[^1].

The quickest fix is to empty the trash, which would free «152.8» GB and bring you down to ${pct((1846.3 - 152.8) / 2000, 0)}.`,
    ],
    [
      'How much is more space?',
      `An extra «500» GB costs **«$14.99» a month**, and would take your quota from «2,000» GB to ${n(2500)} GB[^1].`,
    ],
  ),
  ...given(
    [
      [
        { account: 'IRA' },
        {
          as_of: '2026-05-22',
          total_value: 143_918.42,
          holdings: [
            { name: 'US Total Market', value: 82_406.15, cost_basis: 61_250, target_weight: 0.5 },
            { name: 'International Equity', value: 27_733.9, cost_basis: 25_100, target_weight: 0.2 },
            { name: 'Core Bond', value: 33_778.37, cost_basis: 35_400, target_weight: 0.3 },
          ],
        },
      ],
    ],
    [
      'Is my IRA out of balance?',
      `A little. You're heavy on US stocks and light on bonds[^1]:

| Fund | Value | Current | Target |
|---|---:|---:|---:|
| US Total Market | ${usd(82_406.15)} | ${pct(82_406.15 / 143_918.42)} | «50%» |
| International Equity | ${usd(27_733.9)} | ${pct(27_733.9 / 143_918.42)} | «20%» |
| Core Bond | ${usd(33_778.37)} | ${pct(33_778.37 / 143_918.42)} | «30%» |

International is close to target, so most of any rebalancing would be between the other two funds.`,
    ],
    [
      'How much have I made?',
      `You're up **${usd(143_918.42 - 121_750, 2)}** (${rose(121_750, 143_918.42)}). The account is worth «$143,918.42» on a cost basis of ${usd(61_250 + 25_100 + 35_400)}. Nearly all of the gain came from US Total Market (${signed(usd(82_406.15 - 61_250), 1)}), while Core Bond is down ${usd(35_400 - 33_778.37)}[^1].`,
    ],
  ),
  ...given(
    [
      [{ booking: 'EV-30562' }, undefined],
      [
        { email: 'on file' },
        {
          booking: 'EV-30562',
          event: 'Harbour Jazz Weekend',
          tickets: 3,
          price_each: 64.5,
          booking_fee: 11.85,
          paid: 205.35,
          currency: 'GBP',
          refund_policy: '80% of the ticket price until 14 days before the event. Fees are not refundable.',
          event_date: '2026-07-25',
        },
      ],
    ],
    [
      'What would I get back if I cancel EV-30562?',
      `You'd get **${gbp(3 * 64.5 * 0.8, 2)}** back, as long as you cancel by 11 July. That's «80%» of the ${gbp(3 * 64.5, 2)} you paid for «3» tickets. The «£11.85» booking fee isn't refundable[^2].

Shall I go ahead and cancel?`,
    ],
  ),
  ...given(
    [
      [
        { dishes: 'mains', week: '2026-W14' },
        'dish,price,food_cost,sold\nShort rib,34.00,13.26,118\nMushroom risotto,22.00,4.84,164\nSea bass,31.00,12.71,87\nRoast chicken,26.00,7.02,203',
      ],
    ],
    [
      'Which main made us the most money last week?',
      `**Roast chicken.** It sells for «$26» and costs «$7.02» to make, so each plate earns ${usd(26 - 7.02, 2)}. With «203» sold, that's about ${usd(203 * (26 - 7.02))} for the week. Mushroom risotto was second at ${usd(164 * (22 - 4.84))}[^1].`,
    ],
    [
      'Anything above our 35% food cost target?',
      `Yes, two dishes are above «35%»[^1]:

1. **Sea bass**: ${pct(12.71 / 31, 0)} («$12.71» on a «$31» plate)
2. **Short rib**: ${pct(13.26 / 34, 0)} («$13.26» on a «$34» plate)

Roast chicken (${pct(7.02 / 26, 0)}) and the risotto (${pct(4.84 / 22, 0)}) are comfortably under.`,
    ],
  ),
  ...given(
    [
      [
        { report: 'income_statement', years: [2024, 2025] },
        {
          unit: 'USD thousands',
          '2024': { revenue: 18_420, gross_profit: 7736, operating_expenses: 6910, net_income: 571 },
          '2025': { revenue: 22_965, gross_profit: 10_242, operating_expenses: 8154, net_income: 1523 },
        },
      ],
    ],
    [
      'Write two or three sentences on 2025 for the board update',
      `Revenue grew ${rose(18_420, 22_965)} in 2025, to ${usd(22.965, 1, 'M')} from ${usd(18.42, 1, 'M')}, and gross margin widened from ${pct(7736 / 18_420)} to ${pct(10_242 / 22_965)}. Operating expenses rose more slowly than sales, up ${rose(6910, 8154, 0)} to ${usd(8.154, 1, 'M')}. As a result, net income reached ${usd(1.523, 2, 'M')}, about ${n(1523 / 571, 1, 'x')} the prior year's «$571k»[^1].`,
    ],
    [
      'What was operating profit in 2025?',
      `Operating profit was **${usd((10_242 - 8154) / 1e3, 2, ' million')}**: gross profit of ${usd(10.242, 2, ' million')} less ${usd(8.154, 2, ' million')} in operating expenses. That's an operating margin of ${pct(2088 / 22_965)}[^1].`,
    ],
  ),
  ...given(
    [
      [
        { policy: 'AU-6620417' },
        {
          renews: '2026-09-01',
          term_months: 6,
          current_premium: 742,
          renewal_premium: 869,
          changes: [
            { reason: 'Statewide rate change', amount: 58 },
            { reason: 'Glass claim, January 2026', amount: 34 },
            { reason: 'Low-mileage discount ended', amount: 35 },
          ],
          deductible_options: [
            { deductible: 500, premium: 869, selected: true },
            { deductible: 1000, premium: 781, selected: false },
          ],
        },
      ],
    ],
    [
      'Why did my car insurance go up?',
      `Your six-month premium goes from «$742» to «$869» on September 1, an increase of ${usd(869 - 742)} (${rose(742, 869, 0)}). There are three reasons[^1]:

- A statewide rate change added «$58».
- Your low-mileage discount ended, adding «$35».
- January's glass claim added «$34».

If you're still driving very little, a new odometer reading may restore the discount.`,
    ],
    [
      'Would a higher deductible help?',
      `Yes. Raising it from «$500» to «$1,000» lowers your premium to «$781», saving ${usd(869 - 781)} per term, or ${usd(2 * 88)} a year[^1]. The trade-off is paying up to ${usd(1000 - 500)} more yourself if you make a claim.`,
    ],
  ),
  ...given(
    [
      [
        { student: 'me', term: 'Fall 2026' },
        {
          credits: 15,
          charges: { tuition: 7425, housing: 4380, meal_plan: 2145, fees: 612 },
          aid: [
            { name: 'Merit scholarship', amount: 3500 },
            { name: 'State grant', amount: 1850 },
          ],
          balance: 9212,
          due: '2026-08-14',
          payment_plan: { installments: 4, setup_fee: 45 },
        },
      ],
    ],
    [
      'What do I owe for fall?',
      `Your balance is **«$9,212»**, due August 14. Tuition, housing, meals and fees total ${usd(7425 + 4380 + 2145 + 612)}, and your scholarship and state grant cover ${usd(3500 + 1850)} of that[^1].`,
    ],
    [
      'Can I split it up?',
      `Yes. The payment plan splits your «$9,212» balance into «4» installments of **${usd(9212 / 4)}**. There's a one-time «$45» setup fee, so you'd pay ${usd(9212 + 45)} altogether[^1].`,
    ],
  ),
  ...given(
    [
      [
        { service: 'search-api', around: 'deploy 4.18.0' },
        {
          before: { p50_ms: 84, p95_ms: 412, p99_ms: 1870, requests: 1_284_330, errors: 2954 },
          after: { p50_ms: 79, p95_ms: 268, p99_ms: 940, requests: 1_311_902, errors: 1049 },
        },
      ],
    ],
    [
      'Did the 4.18.0 deploy help latency?',
      `Yes, mostly in the tail[^1]:

- **p50:** «84» ms → «79» ms (${change(84, 79, 0)})
- **p95:** «412» ms → «268» ms (${change(412, 268, 0)})
- **p99:** «1.87» s → «0.94» s (${change(1870, 940, 0)})

Traffic was similar in both windows, at around ${n(1.3, 1, 'M')} requests, so it's a fair comparison.`,
    ],
    [
      'and errors?',
      `Errors fell from «2,954» to «1,049», which takes the error rate from ${pct(2954 / 1_284_330, 2)} to **${pct(1049 / 1_311_902, 2)}**[^1].`,
    ],
  ),
  ...given(
    [
      [
        { product: 'oak flooring, natural' },
        {
          sku: 'FL-2290',
          price_per_box: 71.4,
          sq_ft_per_box: 21,
          in_stock: 86,
          delivery: 59,
          free_delivery_over: 1500,
          recommended_waste_pct: 10,
        },
      ],
    ],
    [
      'How many boxes for a 340 sq ft room, and what will it cost?',
      `You'll need **${n(Math.ceil(374 / 21))} boxes**. Adding the recommended «10%» for cuts and waste brings «340» sq ft to ${n(340 * 1.1)} sq ft, and each box covers «21» sq ft[^1].

At «$71.40» a box, that's ${usd(18 * 71.4, 2)}, or ${usd(18 * 71.4 + 59, 2)} with the «$59» delivery.`,
    ],
    [
      'Is the natural oak in stock? Price per square foot?',
      `Yes, there are «86» boxes in stock. It works out to **${usd(71.4 / 21, 2)} per sq ft** («$71.40» for a «21» sq ft box), and delivery is free on orders over «$1,500»[^1].`,
    ],
  ),
  ...given(
    [
      [
        { card: 'gift card ending 8830' },
        {
          initial: 150,
          balance: 38.27,
          expires: '2027-12-31',
          activity: [
            { date: '2026-01-19', store: 'Online', amount: -67.48 },
            { date: '2026-03-02', store: 'Maple Square', amount: -44.25 },
          ],
        },
      ],
    ],
    [
      'gift card balance?',
      `The card ending in 8830 has **«$38.27»** left of the original «$150». It was used for «$67.48» online on January 19 and «$44.25» at Maple Square on March 2[^1].`,
    ],
  ),
];

function solar() {
  const r = seeded(9101);
  const rows = times(181, (i) => {
    const generated = r(4 + i / 11, 12 + i / 7, 1);
    return {
      date: day('2025-01-01', i),
      generated_kwh: generated,
      exported_kwh: Number((generated * r(0.3, 0.55, 2)).toFixed(1)),
      imported_kwh: r(5, 14, 1),
    };
  });
  const made = (m: number) => sum(rows, 'generated_kwh', { date: month(m) });
  const [total, exported] = [sum(rows, 'generated_kwh'), sum(rows, 'exported_kwh')];
  const best = top(rows, 'generated_kwh');
  return given(
    [
      [
        { from: '2025-01-01', to: '2025-06-30' },
        { system_kw: 6.4, days: rows },
      ],
      [{ tariff: 'current' }, { import_per_kwh: 0.27, export_per_kwh: 0.15, currency: 'GBP' }],
    ],
    [
      'How have my panels done this year?',
      `Your panels generated **${n(total)} kWh** from January to June, an average of ${n(total / 181, 1)} kWh a day. Output climbed from ${n(made(0))} kWh in January to ${n(made(5))} kWh in June, and your best day was ${inEnglish(best.date)} with ${n(best.generated_kwh, 1)} kWh[^1].`,
    ],
    [
      'What have I earned from exports?',
      `About **${gbp(exported * 0.15)}** so far this year. You exported ${n(exported, 1)} kWh[^1] at «£0.15» per kWh[^2]. That's ${pct(exported / total, 0)} of everything you generated; you used the rest at home.`,
    ],
  );
}

function fleet() {
  const r = seeded(9102);
  const depots = ['Leeds', 'Bristol', 'Glasgow'];
  const rows = times(126, (i) => {
    const km = r(1900, 6400);
    const litres = Number(((km * r(8.6, 13.9, 2)) / 100).toFixed(1));
    return {
      van: `V-${301 + i}`,
      depot: nth(depots, r(0, 29)),
      km,
      litres,
      fuel_cost: Number((litres * r(1.41, 1.52, 3)).toFixed(2)),
      idle_hours: r(2, 38, 1),
    };
  });
  const line = (depot: string) =>
    `| ${depot} | ${n(where(rows, { depot }).length)} | ${n(sum(rows, 'km', { depot }))} | ${gbp(sum(rows, 'fuel_cost', { depot }))} |`;
  const idler = (place: number) => {
    const row = top(rows, 'idle_hours', place);
    return `${place + 1}. **${row.van}** (${row.depot}): ${n(row.idle_hours, 1)} hours`;
  };
  return given(
    [[{ month: '2026-03' }, rows]],
    [
      'Fuel spend by depot for March',
      `The fleet spent **${gbp(sum(rows, 'fuel_cost'))}** on fuel in March[^1].

| Depot | Vans | Distance (km) | Fuel cost |
|---|---:|---:|---:|
${depots.map(line).join('\n')}

Overall, that's about ${gbp(sum(rows, 'fuel_cost') / sum(rows, 'km'), 2)} per km.`,
    ],
    [
      'Which vans idle the most?',
      `These vans idled the longest in March[^1]:

${times(5, idler).join('\n')}

For comparison, the fleet average was ${n(mean(rows, 'idle_hours'), 1)} hours.`,
    ],
  );
}

function donations() {
  const r = seeded(9103);
  const channels = ['Email', 'Website', 'Direct mail', 'Event'];
  const rows = times(210, (i) => {
    const amount = i % 41 === 7 ? r(20, 75) * 100 : r(3, 70) * 5;
    return {
      gift_id: 55_010 + i,
      date: day('2026-04-01', Math.floor(i / 7)),
      channel: nth(channels, r(0, 39)),
      amount,
      fee: Number((amount * 0.022 + 0.3).toFixed(2)),
    };
  });
  const total = sum(rows, 'amount');
  const big = rows.filter(({ amount }) => amount >= 1000);
  const ranked = channels
    .map((channel) => ({ channel, raised: sum(rows, 'amount', { channel }) }))
    .toSorted((a, b) => b.raised - a.raised);
  return given(
    [[{ campaign: 'Spring appeal' }, { goal: 75_000, count: rows.length, gifts: rows }]],
    [
      'Where are we on the spring appeal?',
      `You've raised **${usd(total)}** from «210» gifts, which is ${pct(total / 75_000, 0)} of the «$75,000» goal, with ${usd(75_000 - total)} to go[^1].

${ranked.map(({ channel, raised }) => `- ${channel}: ${usd(raised)} (${pct(raised / total, 0)})`).join('\n')}`,
    ],
    [
      'How much came from gifts of $1,000 or more?',
      `${n(big.length)} gifts were «$1,000» or more, and together they brought in **${usd(sum(big, 'amount'))}**, or ${pct(sum(big, 'amount') / total)} of the ${usd(total)} raised. The largest was ${usd(top(rows, 'amount').amount)} on ${inEnglish(top(rows, 'amount').date)}[^1].`,
    ],
  );
}

function rentRoll() {
  const r = seeded(9104);
  const rows = times(144, (i) => {
    const beds = 1 + (i % 3);
    const market = 1050 + beds * 380 + r(0, 30) * 5;
    const vacant = r(0, 100) < 7;
    return {
      unit: `${nth(['A', 'B', 'C', 'D'], Math.floor(i / 36))}${101 + (i % 36)}`,
      beds,
      sq_ft: 380 + beds * 260 + r(0, 70),
      status: vacant ? 'vacant' : 'occupied',
      market_rent: market,
      rent: vacant ? 0 : market - r(0, 44) * 5,
      lease_end: vacant ? null : day('2026-07-01', r(0, 360)),
    };
  });
  const [taken, empty] = [where(rows, { status: 'occupied' }), where(rows, { status: 'vacant' })];
  const unit = one(taken, { unit: 'C11' });
  return given(
    [[{ property: 'Juniper Court' }, { units: rows }]],
    [
      "What's occupancy at Juniper Court?",
      `Occupancy is **${pct(taken.length / 144)}**, with ${n(taken.length)} of «144» units leased and bringing in ${usd(sum(rows, 'rent'))} a month. The ${n(empty.length)} vacant units would add ${usd(sum(empty, 'market_rent'))} a month at market rent[^1].`,
    ],
    [
      `Is ${unit.unit} under market?`,
      `Yes. ${unit.unit} (${n(unit.beds)}-bed, ${n(unit.sq_ft)} sq ft) rents for ${usd(unit.rent)} against a market rent of ${usd(unit.market_rent)}. Bringing it to market would mean an increase of ${usd(unit.market_rent - unit.rent)} a month, or ${rose(unit.rent, unit.market_rent)}. The lease ends on ${inEnglish(unit.lease_end ?? '')}[^1].`,
    ],
  );
}

function callCentre() {
  const r = seeded(9105);
  const rows = times(120, (i) => {
    const hour = 8 + (i % 12);
    const busy = hour === 12 || hour === 13;
    const offered = r(48, 92) + (busy ? 45 : 0);
    const abandoned = r(1, 6) + (busy ? r(7, 15) : 0);
    const date = day('2026-02-02', Math.floor(i / 12) + (i >= 60 ? 2 : 0));
    return {
      date,
      hour: `${String(hour).padStart(2, '0')}:00`,
      offered,
      answered: offered - abandoned,
      abandoned,
      avg_wait_s: r(18, 70) + (busy ? r(60, 130) : 0),
    };
  });
  const [first, second] = [rows.slice(0, 60), rows.slice(60)];
  const worst = top(rows, 'avg_wait_s');
  const line = (name: string, part: typeof rows) =>
    `| ${name} | ${n(sum(part, 'offered'))} | ${n(sum(part, 'abandoned'))} | ${pct(sum(part, 'abandoned') / sum(part, 'offered'))} |`;
  return given(
    [[{ queue: 'reservations', from: '2026-02-02', to: '2026-02-13' }, csv(rows)]],
    [
      'How many calls are we dropping?',
      `Callers abandoned **${n(sum(rows, 'abandoned'))}** of ${n(sum(rows, 'offered'))} calls over the two weeks, a rate of ${pct(sum(rows, 'abandoned') / sum(rows, 'offered'))}[^1].

| Week of | Calls | Abandoned | Rate |
|---|---:|---:|---:|
${line('February 2', first)}
${line('February 9', second)}

The losses are heaviest between noon and 2 pm, so that's where extra cover would help most.`,
    ],
    [
      'When was the worst wait?',
      `On ${inEnglish(worst.date)}, in the ${worst.hour} hour, when the average wait hit **${n(worst.avg_wait_s)} seconds**. You received ${n(worst.offered)} calls in that hour and ${n(worst.abandoned)} callers (${pct(worst.abandoned / worst.offered, 0)}) hung up[^1].`,
    ],
  );
}

function keywords() {
  const r = seeded(9106);
  const kinds = [
    'tent',
    'sleeping bag',
    'backpack',
    'camp stove',
    'headlamp',
    'rain jacket',
    'hammock',
    'cooler',
    'trekking poles',
    'water filter',
    'camp chair',
  ];
  const words = [
    'best',
    'cheap',
    'lightweight',
    'buy',
    'compact',
    'family',
    'winter',
    'premium',
    'kids',
    'durable',
  ];
  const rows = times(110, (i) => {
    const impressions = r(2200, 48_000);
    const clicks = Math.round(impressions * r(0.011, 0.052, 4));
    const conversions = i % 29 === 11 ? 0 : Math.max(1, Math.round(clicks * r(0.01, 0.06, 3)));
    return {
      keyword: `${nth(words, i)} ${nth(kinds, i)}`,
      impressions,
      clicks,
      cost: Number((clicks * r(0.45, 1.6, 2)).toFixed(2)),
      conversions,
      conversion_value: Number((conversions * r(62, 170, 2)).toFixed(2)),
    };
  });
  const dead = rows.filter(({ conversions }) => conversions === 0).toSorted((a, b) => b.cost - a.cost);
  const [cost, value] = [sum(rows, 'cost'), sum(rows, 'conversion_value')];
  return given(
    [
      [
        { report: 'keywords', month: '2026-05' },
        { currency: 'USD', rows },
      ],
    ],
    [
      'How did paid search do in May?',
      `Paid search returned **${n(value / cost, 1, 'x')}** its cost in May: ${usd(value / 1e3, 1, 'k')} in sales on ${usd(cost / 1e3, 1, 'k')} of spend[^1].

- **Impressions:** ${n(sum(rows, 'impressions') / 1e6, 2, 'M')}
- **Clicks:** ${n(sum(rows, 'clicks'))} (${pct(sum(rows, 'clicks') / sum(rows, 'impressions'), 2)} CTR)
- **Average CPC:** ${usd(cost / sum(rows, 'clicks'), 2)}
- **Conversions:** ${n(sum(rows, 'conversions'))}, at ${usd(cost / sum(rows, 'conversions'), 2)} each`,
    ],
    [
      'Any keywords I should pause?',
      `I'd start with these, which had no conversions at all in May[^1]:

| Keyword | Clicks | Cost |
|---|---:|---:|
${dead.map((row) => `| ${row.keyword} | ${n(row.clicks)} | ${usd(row.cost, 2)} |`).join('\n')}

Pausing them would save about **${usd(sum(dead, 'cost'))}** a month at the current pace.`,
    ],
  );
}

function timesheets() {
  const r = seeded(9107);
  const clients = ['Oakhaven Foods', 'Pellworth Marine', 'Quill & Vane', 'Redfern Labs'];
  const roles = [
    ['Partner', 420],
    ['Senior', 285],
    ['Associate', 190],
  ] as const;
  const rows = times(168, (i) => {
    const [role, rate] = nth(roles, r(0, 29));
    const hours = r(2, 30) / 4;
    return {
      date: day('2026-01-05', Math.floor(i / 7)),
      client: nth(clients, r(0, 39)),
      role,
      hours,
      rate,
      amount: hours * rate,
      invoiced: i < 105,
    };
  });
  const open = where(rows, { invoiced: false });
  const redfern = where(rows, { client: 'Redfern Labs' });
  const billed = sum(redfern, 'amount');
  return given(
    [[{ month: '2026-01' }, { entries: rows }]],
    [
      "What haven't we invoiced yet for January?",
      `There's **${usd(sum(open, 'amount'), 2)}** of January time not yet invoiced, covering ${n(sum(open, 'hours'), 2)} hours[^1]:

${clients.map((client) => `- ${client}: ${usd(sum(open, 'amount', { client }), 2)}`).join('\n')}

Want me to draft the invoices?`,
    ],
    [
      'Redfern has a $60k monthly cap. Are we OK?',
      `Yes. January's time for Redfern Labs comes to ${usd(billed, 2)} for ${n(sum(redfern, 'hours'), 2)} hours[^1], which leaves ${usd(60_000 - billed, 2)} under the «$60k» cap.`,
    ],
  );
}

function factory() {
  const r = seeded(9108);
  const lines = ['Line A', 'Line B', 'Line C', 'Line D'];
  const rows = times(112, (i) => {
    const units = r(3800, 5300);
    return {
      date: day('2026-02-01', Math.floor(i / 4)),
      line: nth(lines, i),
      units,
      scrap: Math.round(units * (r(0.008, 0.021, 4) + (i % 4 === 2 ? 0.019 : 0))),
      downtime_min: i === 58 ? 312 : r(4, 75),
    };
  });
  const rate = (line: string) => sum(rows, 'scrap', { line }) / sum(rows, 'units', { line });
  const stop = top(rows, 'downtime_min');
  return given(
    [[{ plant: 'Dayton', month: '2026-02' }, rows]],
    [
      'Which line has the scrap problem?',
      `**Line C.** It scrapped ${pct(rate('Line C'))} of its output in February, more than twice the rate of any other line[^1].

| Line | Units | Scrap | Scrap rate |
|---|---:|---:|---:|
${lines.map((line) => `| ${line} | ${n(sum(rows, 'units', { line }))} | ${n(sum(rows, 'scrap', { line }))} | ${pct(rate(line), 2)} |`).join('\n')}
| **Plant** | **${n(sum(rows, 'units'))}** | **${n(sum(rows, 'scrap'))}** | **${pct(sum(rows, 'scrap') / sum(rows, 'units'), 2)}** |`,
    ],
    [
      'Total downtime in February?',
      `The plant lost ${n(sum(rows, 'downtime_min'))} minutes, or about **${n(sum(rows, 'downtime_min') / 60)} hours**. The worst single day was ${inEnglish(stop.date)} on ${stop.line}, with ${n(stop.downtime_min)} minutes; no other line-day exceeded ${n(top(rows, 'downtime_min', 1).downtime_min)}[^1].`,
    ],
  );
}

function hotel() {
  const r = seeded(9109);
  const year = (first: string, lift: number) =>
    times(122, (i) => {
      const sold = r(52, 80) + lift;
      const adr = r(128, 176, 2) + lift * 2;
      return { date: day(first, i), rooms_sold: sold, revenue: Number((sold * adr).toFixed(2)) };
    });
  const [now, then] = [year('2025-06-01', 5), year('2024-06-01', 0)];
  const [a, b] = [sum(then, 'revenue'), sum(now, 'revenue')];
  const [x, y] = [sum(then, 'rooms_sold'), sum(now, 'rooms_sold')];
  const night = one(now, { date: '2025-08-16' });
  return given(
    [
      [
        { from: '2025-06-01', to: '2025-09-30' },
        { rooms: 88, currency: 'EUR', nights: now },
      ],
      [
        { from: '2024-06-01', to: '2024-09-30' },
        { rooms: 88, currency: 'EUR', nights: then },
      ],
    ],
    [
      'June to September versus last year?',
      `Room revenue was **${eur(b / 1e3, 0, 'k')}** from June to September[^1], up ${rose(a, b)} from ${eur(a / 1e3, 0, 'k')} a year earlier[^2]. Both volume and price helped: room nights rose from ${n(x)} to ${n(y)}, and the average daily rate went from ${eur(a / x, 2)} to ${eur(b / y, 2)}.`,
    ],
    [
      'How full were we on August 16?',
      `You sold ${n(night.rooms_sold)} of «88» rooms on August 16, an occupancy of **${pct(night.rooms_sold / 88, 0)}**. Revenue for the night was ${eur(night.revenue, 2)}, or ${eur(night.revenue / night.rooms_sold, 2)} per room sold[^1].`,
    ],
  );
}

function apiUsage() {
  const r = seeded(9110);
  const keys = ['production', 'staging', 'batch-jobs', 'analytics'];
  const rows = times(120, (i) => {
    const requests = Math.round(r(800, 1300) * nth([142, 9, 48, 17], i));
    return {
      day: day('2026-06-01', Math.floor(i / 4)),
      key: nth(keys, i),
      requests,
      throttled: Math.round(requests * r(0, i % 4 === 2 ? 0.06 : 0.002, 4)),
      egress_mb: Math.round(requests * r(0.02, 0.04, 3)),
    };
  });
  const total = sum(rows, 'requests');
  const batch = where(rows, { key: 'batch-jobs' });
  const peak = top(batch, 'throttled');
  return given(
    [
      [
        { month: '2026-06', group_by: ['day', 'key'] },
        { data: rows, has_more: false },
      ],
      [{}, { plan: 'Scale', included_requests: 5_000_000, base_price: 499, overage_per_1000: 0.12 }],
    ],
    [
      'Did we go over our API quota in June?',
      `Yes. You made **${n(total / 1e6, 2, 'M')}** requests[^1] against the «5M» included in the Scale plan[^2], so you're about ${n((total - 5e6) / 1e6, 2, 'M')} over. At «$0.12» per «1,000» requests, that adds roughly ${usd(((total - 5e6) / 1e3) * 0.12)} to your «$499» base price.

The \`production\` key accounted for ${pct(sum(rows, 'requests', { key: 'production' }) / total, 0)} of the traffic.`,
    ],
    [
      "Who's getting rate limited?",
      `Mostly \`batch-jobs\`. It had ${n(sum(batch, 'throttled'))} throttled requests in June, out of ${n(sum(rows, 'throttled'))} across all keys (${pct(sum(batch, 'throttled') / sum(rows, 'throttled'), 0)}). Its worst day was ${inEnglish(peak.day)}, when ${n(peak.throttled)} of ${n(peak.requests)} requests were throttled[^1]. Adding backoff on \`429\` responses should help.`,
    ],
  );
}

function pay() {
  const r = seeded(9111);
  const teams = ['Engineering', 'Sales', 'Operations', 'Design'];
  const rows = times(135, (i) => {
    const level = r(1, 4);
    const midpoint = 52_000 + level * 21_000;
    return {
      employee: `E${2040 + i}`,
      team: nth(teams, r(0, 39)),
      level: `L${level}`,
      salary: Math.round((midpoint * r(0.84, 1.15, 3)) / 100) * 100,
      band_midpoint: midpoint,
      tenure_years: r(0.3, 9, 1),
    };
  });
  const total = sum(rows, 'salary');
  const salaries = rows.map(({ salary }) => salary).toSorted((a, b) => a - b);
  return given(
    [[{ status: 'active' }, { headcount: 135, employees: rows }]],
    [
      'Average salary by team please',
      `| Team | Headcount | Average salary |
|---|---:|---:|
${teams.map((team) => `| ${team} | ${n(where(rows, { team }).length)} | ${usd(mean(rows, 'salary', { team }))} |`).join('\n')}

Across all «135» employees, the average is ${usd(mean(rows, 'salary'))} and the median is ${usd(nth(salaries, 67))}[^1].`,
    ],
    [
      'What would a 3.5% raise for everyone cost?',
      `About **${usd((total * 0.035) / 1e3, 0, 'k')} a year**. Base payroll is currently ${usd(total / 1e6, 2, 'M')}[^1], and a «3.5%» raise would take it to ${usd((total * 1.035) / 1e6, 2, 'M')}. That doesn't include employer taxes or benefits.`,
    ],
  );
}

function pharmacy() {
  const r = seeded(9112);
  const drugs = [
    'Amoxicillin',
    'Atorvastatin',
    'Metformin',
    'Lisinopril',
    'Omeprazole',
    'Sertraline',
    'Amlodipine',
    'Cetirizine',
    'Losartan',
    'Gabapentin',
    'Prednisone',
    'Ibuprofen',
    'Warfarin',
  ];
  const rows = times(117, (i) => {
    const packs = r(6, 140);
    const cost = nth([6.8, 9.45, 4.1, 3.75, 7.2, 8.35, 3.2, 2.95, 6.15, 11.6, 5.4, 2.45, 7.9], i);
    return {
      lot: `LT${7300 + i * 3}`,
      drug: nth(drugs, i),
      packs,
      cost_per_pack: cost,
      value: Number((packs * cost).toFixed(2)),
      expires: day('2026-09-05', r(0, 640)),
    };
  });
  const soon = where(rows, { expires: '2026-11' }).toSorted((a, b) => b.value - a.value);
  const metformin = where(rows, { drug: 'Metformin' });
  const next = nth(
    metformin.toSorted((a, b) => a.expires.localeCompare(b.expires)),
    0,
  );
  return given(
    [[{ location: 'Main dispensary' }, rows]],
    [
      'What expires in November 2026?',
      `These lots expire in November, worth **${usd(sum(soon, 'value'), 2)}** in total[^1]:

| Drug | Lot | Expires | Packs | Value |
|---|---|---|---:|---:|
${soon.map((row) => `| ${row.drug} | ${row.lot} | ${inEnglish(row.expires)} | ${n(row.packs)} | ${usd(row.value, 2)} |`).join('\n')}

That's ${pct(sum(soon, 'value') / sum(rows, 'value'))} of your ${usd(sum(rows, 'value'))} inventory.`,
    ],
    [
      'How much metformin do we have?',
      `You have **${n(sum(metformin, 'packs'))} packs** of metformin across ${n(metformin.length)} lots, worth ${usd(sum(metformin, 'value'), 2)} at «$4.10» a pack. Use lot ${next.lot} first (${n(next.packs)} packs), as it expires soonest[^1].`,
    ],
  );
}

function pipeline() {
  const r = seeded(9113);
  const stages = [
    ['Discovery', 0.1],
    ['Demo', 0.25],
    ['Proposal', 0.5],
    ['Negotiation', 0.75],
  ] as const;
  const first = [
    'Amber',
    'Birch',
    'Cobalt',
    'Dune',
    'Ember',
    'Fjord',
    'Granite',
    'Heron',
    'Indigo',
    'Juno',
    'Kestrel',
  ];
  const second = [
    'Freight',
    'Dental',
    'Robotics',
    'Textiles',
    'Brewing',
    'Optics',
    'Farms',
    'Studios',
    'Mutual',
    'Packaging',
  ];
  const rows = times(108, (i) => {
    const [stage, probability] = nth(stages, r(0, 39));
    return {
      account: `${nth(first, i)} ${nth(second, i)}`,
      stage,
      probability,
      amount: r(16, 380) * 250,
      days_since_activity: i % 17 === 5 ? r(31, 80) : r(0, 24),
    };
  });
  const weighted = rows.reduce((total, row) => total + row.amount * row.probability, 0);
  const stale = rows.filter((row) => row.days_since_activity > 30);
  const deal = (place: number) => {
    const row = top(stale, 'amount', place);
    return `- **${row.account}**: ${usd(row.amount)}, in ${row.stage}, quiet for ${n(row.days_since_activity)} days`;
  };
  return given(
    [
      [
        { status: 'open', close: '2026-Q3' },
        { totalSize: 108, records: rows },
      ],
    ],
    [
      'What does the Q3 pipeline look like?',
      `You have «108» open deals worth **${usd(sum(rows, 'amount') / 1e6, 2, 'M')}**, or ${usd(weighted / 1e6, 2, 'M')} weighted by probability[^1].

${stages.map(([stage]) => `- ${stage}: ${n(where(rows, { stage }).length)} deals, ${usd(sum(rows, 'amount', { stage }) / 1e6, 2, 'M')}`).join('\n')}

The average deal is about ${usd(mean(rows, 'amount') / 1e3, 0, 'k')}.`,
    ],
    [
      'Which deals have had no activity for over 30 days?',
      `There are ${n(stale.length)}, worth ${usd(sum(stale, 'amount'))} together. The three largest are[^1]:

${times(3, deal).join('\n')}

I can draft follow-up emails for these if you'd like.`,
    ],
  );
}

function podcast() {
  const r = seeded(9114);
  const rows = times(104, (i) => ({
    episode: i + 1,
    published: day('2024-01-04', i * 7),
    minutes: r(28, 74),
    downloads: r(3200, 6100) + i * 46 + (i === 80 ? 14_000 : 0),
    completion_rate: r(0.52, 0.84, 3),
  }));
  const [a, b] = [
    sum(rows, 'downloads', { published: '2024' }),
    sum(rows, 'downloads', { published: '2025' }),
  ];
  const [best, next] = [top(rows, 'downloads'), top(rows, 'downloads', 1)];
  return given(
    [[{ show: 'Small Batch' }, { episodes: rows }]],
    [
      'Is the show growing?',
      `Yes. Episodes published in 2025 have ${n(b / 1e3, 0, 'K')} downloads, up **${rose(a, b, 0)}** from ${n(a / 1e3, 0, 'K')} for those from 2024. The average episode went from about ${n(Math.round(a / 52 / 100) * 100)} downloads to about ${n(Math.round(b / 52 / 100) * 100)}[^1].`,
    ],
    [
      "What's my most popular episode?",
      `Episode ${best.episode}, from ${inEnglish(best.published)}, 2025, with **${n(best.downloads)} downloads**. That's ${n(best.downloads - next.downloads)} more than the runner-up, episode ${next.episode} (${n(next.downloads)}). It runs ${n(best.minutes)} minutes and has a ${pct(best.completion_rate)} completion rate, compared with your average of ${pct(mean(rows, 'completion_rate'))}[^1].`,
    ],
  );
}

const large = [
  solar,
  fleet,
  donations,
  rentRoll,
  callCentre,
  keywords,
  timesheets,
  factory,
  hotel,
  apiUsage,
  pay,
  pharmacy,
  pipeline,
  podcast,
].flatMap((make) => make());

export default [...small, ...large];
