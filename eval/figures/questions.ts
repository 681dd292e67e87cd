// Made-up results, and questions about them in English, Korean, Japanese and Arabic. All are model-written.

export interface Subject {
  tool: string;
  output: unknown;
  /** Separated by `|`. */
  questions: string;
}

let seed = 7;
const random = (low: number, high: number): number => {
  seed = (seed * 48_271) % 2_147_483_647;
  return low + (seed % (high - low + 1));
};
const pick = (names: string): string => names.split(',')[random(0, names.split(',').length - 1)]!;
const each = <Row>(names: string, row: (name: string, index: number) => Row): Row[] =>
  names.split(',').map(row);
const day = (offset: number): string => new Date(Date.UTC(2026, 8, 1 + offset)).toISOString().slice(0, 10);

/** For settling the prompt and the rules. */
export const tuning: Subject[] = [
  {
    tool: 'get_sales',
    output: each('North,South,East', (region) =>
      each('2026-10,2026-11,2026-12', (month) => ({
        region,
        month,
        revenue: random(20_000, 70_000),
        orders: random(200, 900),
      })),
    ).flat(),
    questions:
      'How did December go against November, and which region did worst?|지역별 4분기 매출 비중과 주문당 평균 금액을 알려줘|10月から12月にかけて最も伸びた地域は？|ما إجمالي الإيرادات لكل شهر وكيف تغير؟',
  },
  {
    tool: 'get_statement',
    output:
      '(In thousands)\n\n| | 2026 | 2025 |\n|---|---|---|\n| Revenue | $48,310 | $41,977 |\n| Cost of sales | (29,104) | (26,850) |\n| Research | (6,212) | (4,980) |\n| Operating income | 12,994 | 10,147 |',
    questions:
      'What were revenue and the operating margin, against last year?|매출총이익은 얼마이고 전년 대비 얼마나 늘었어?|研究費は売上の何％ですか？前年と比べて|كم بلغ الدخل التشغيلي وما نسبة نموه؟',
  },
  {
    tool: 'get_cart',
    output: {
      currency: 'USD',
      shipping: 7.5,
      free_shipping_from: 250,
      lines: [
        { name: 'Desk lamp 40W', qty: 2, price: 34.9 },
        { name: 'USB-C hub', qty: 1, price: 59 },
        { name: 'Notebook A5', qty: 14, price: 3.25 },
      ],
    },
    questions:
      'What do I pay with a 15% coupon, and how far am I from free shipping?|장바구니 합계 알려주고 절약할 방법도 추천해줘|3人で割ると1人いくら？送料込みで|كم المجموع مع ضريبة ٥٪؟',
  },
];

/** For measuring. Move one to `tuning` once its answers have shaped the prompt. */
export const heldOut: Subject[] = [
  {
    tool: 'list_invoices',
    output: {
      invoices: Array.from({ length: 14 }, (_, i) => ({
        id: `INV-${2040 + i}`,
        customer: pick('Acme,Borealis,Cobalt,Dune'),
        due: day(i * 6),
        amount_cents: random(20_000, 900_000),
        status: pick('paid,open,overdue'),
      })),
    },
    questions:
      'How much is overdue, and from whom?|What is our largest invoice, and what share of the total is it?|고객별 미수금을 표로 정리해줘|10월에 만기인 청구서 합계는?|支払済みの割合は金額ベースでどのくらい？|Acmeの請求書を一覧にして合計も教えて|ما متوسط قيمة الفاتورة؟|ما الفواتير المتأخرة وكم مجموعها؟',
  },
  {
    tool: 'get_branch_sales',
    output: {
      단위: '백만 원',
      지점: each('강남점,홍대점,부산점,대구점', (이름) => ({
        이름,
        '2025년': random(800, 4000),
        '2026년': random(800, 4000),
        직원수: random(8, 40),
      })),
    },
    questions:
      'Which branch grew the most in 2026?|강남점 올해 매출이 얼마야?|지점별 전년 대비 증감률을 보여줘|직원 1인당 매출이 가장 높은 지점은?|전체 매출에서 부산점 비중은?|2026年の全店合計はいくらですか？|釜山店と大邱店を比べてください|ما مبيعات كل فرع في 2026؟',
  },
  {
    tool: 'get_stock',
    output: `倉庫,商品,在庫数,単価(円),週間出荷数\n${each('東京,大阪', (place) => each('緑茶,ほうじ茶,抹茶ラテ', (item) => [place, item, random(40, 2400), random(30, 160) * 10, random(20, 300)].join()).join('\n')).join('\n')}`,
    questions:
      'What is our stock worth in total?|오사카 창고의 재고 현황을 알려줘|東京の緑茶の在庫はいくつ？|あと何週間もつか、商品ごとに教えて|在庫金額が一番大きいのはどれ？|発注すべきものを提案して|كم عدد الوحدات في كل مستودع؟|Which item will run out first?',
  },
  {
    tool: 'get_expenses',
    output: {
      العملة: 'ريال',
      البنود: each('الرواتب,الإيجار,التسويق,الصيانة,النقل', (البند) => ({
        البند,
        الميزانية: random(20, 300) * 1000,
        الفعلي: random(20_000, 300_000),
      })),
    },
    questions:
      'Where are we over budget?|예산 대비 집행률을 항목별로 알려줘|マーケティング費の予算と実績は？|كم أنفقنا على الإيجار؟|ما البنود التي تجاوزت الميزانية وبكم؟|ما نسبة الرواتب من إجمالي المصروفات؟|لو خفضنا التسويق ٢٠٪ كم نوفر؟|لخص الوضع المالي في جدول',
  },
  {
    tool: 'search_help',
    output: [
      {
        title: 'Returns',
        url: 'https://help.shop.example/returns',
        text: 'You can return an item within 45 days. Opened electronics carry a 15% restocking fee. Refunds take 5 to 7 working days.',
      },
      {
        title: 'Delivery',
        url: 'https://help.shop.example/delivery',
        text: 'Standard delivery is $6.95, and free on orders over $75. Express costs $19.50. Parcels may weigh up to 31.5 kg.',
      },
      {
        title: 'Membership',
        url: 'https://help.shop.example/plus',
        text: 'Plus costs $89 a year or $9.99 a month, and makes standard delivery free.',
      },
    ],
    questions:
      'I opened a $240 speaker. What do I get back? Link please.|After how many orders does Plus pay off?|배송비가 얼마인가요?|멤버십 연간 결제가 월간보다 얼마나 싸요?|返品は何日以内ですか？ページも教えて|60ドルの注文を速達にすると合計いくら؟|ما سياسة الإرجاع؟|ما أقصى وزن للطرد وكم سعر الشحن السريع؟',
  },
  {
    tool: 'run_query',
    output: {
      columns: ['channel', 'visits', 'signups', 'spend_usd'],
      rows: each('Search,Social,Email,Referral', (channel) => [
        channel,
        random(4000, 90_000),
        random(90, 1900),
        random(50_000, 1_500_000) / 100,
      ]),
    },
    questions:
      'Which channel converts best?|Give me cost per signup by channel, and a recommendation.|전체 전환율은 얼마야?|검색과 소셜 채널을 비교해줘|広告費の合計と内訳の割合は？|メール経由の登録数は？|أي قناة هي الأقل تكلفة لكل تسجيل؟|كم عدد الزيارات الإجمالي؟',
  },
  {
    tool: 'get_service_metrics',
    output: Object.fromEntries(
      each('checkout,search,login', (name) => [
        name,
        {
          requests: random(100_000, 4_000_000),
          error_rate: random(5, 400) / 10_000,
          p95_ms: random(120, 2600),
          uptime_pct: random(9900, 9999) / 100,
        },
      ]),
    ),
    questions:
      'How healthy is checkout?|Roughly how many requests failed in total?|가장 느린 서비스는 몇 초 걸려?|서비스별 오류율을 퍼센트로 알려줘|稼働率99.9%を下回っているサービスは？|検索のリクエスト数は何万件？|قارن زمن الاستجابة بين الخدمات|ما نسبة أخطاء تسجيل الدخول؟',
  },
  {
    tool: 'get_forecast',
    output: {
      city: 'Lisbon',
      daily: {
        date: Array.from({ length: 7 }, (_, i) => day(40 + i)),
        high_c: Array.from({ length: 7 }, () => random(170, 290) / 10),
        rain_mm: Array.from({ length: 7 }, () => (random(0, 3) * random(0, 70)) / 10),
        humidity: Array.from({ length: 7 }, () => random(45, 95)),
      },
    },
    questions:
      'Which is the best day for a picnic?|What is the warmest day in Fahrenheit?|이번 주 총 강수량과 평균 최고기온은?|10월 13일 날씨 어때?|一週間の天気をまとめて|最高気温の差は最大で何度？|ما أكثر الأيام رطوبة؟|كم يومًا ستمطر وما مجموع الأمطار؟',
  },
  {
    tool: 'get_segment_report',
    output: {
      table:
        '| | Year ended March 31, | | |\n|---|---|---|---|\n| £m | 2026 | 2025 | 2024 |\n| Retail | 1,284.6 | 1,190.2 | 1,233.9 |\n| Wholesale | 412.3 | 455.8 | 431.0 |\n| Online | 688.1 | 540.7 | 402.5 |\n| Eliminations | (36.4) | (31.9) | (28.2) |\n| Group revenue | 2,348.6 | 2,154.8 | 2,039.2 |',
      note: 'Online includes £41.2 million from a business bought in June 2025.',
    },
    questions:
      'What was group revenue in 2026, and what drove it?|How fast did Online grow without the acquisition?|도매 부문 3개년 추이를 설명해줘|온라인 비중이 2024년 대비 몇 %p 올랐어?|2025年の小売の売上は？|3年間のグループ売上の平均は？|ما القطاع الذي تراجع في 2026 وبأي نسبة؟|كم زادت إيرادات المجموعة منذ 2024؟',
  },
  {
    tool: 'find_flights',
    output: {
      from: 'ICN',
      to: 'CDG',
      offers: each('KE901,AF267,LH713,QR859', (flight, i) => ({
        flight,
        departs: `2026-11-14T${10 + i * 3}:25`,
        duration_min: random(780, 1300),
        stops: i >> 1,
        price: { amount: `${random(700, 1500)}.${random(10, 99)}`, currency: 'EUR' },
        bag_kg: 23,
      })),
    },
    questions:
      'What is the cheapest for two people?|Is nonstop worth the extra money?|가장 빠른 항공편은 몇 시간 걸려?|예산 1,100유로 안에서 갈 수 있는 편은?|4便を表で比較して|最安と最高の差額は？|ما أرخص رحلة مباشرة؟|كم التكلفة لثلاثة أشخاص على AF267؟',
  },
  {
    tool: 'get_survey',
    output: {
      responses: 1264,
      scores: {
        'Very satisfied': 402,
        Satisfied: 497,
        Neutral: 188,
        Dissatisfied: 121,
        'Very dissatisfied': 56,
      },
      previous: { responses: 980, satisfied_pct: 66.4 },
    },
    questions:
      'What share is satisfied, and is that better than last time?|Summarise the survey for the board.|불만족 응답은 몇 명이고 몇 퍼센트야?|응답자 수가 지난번보다 얼마나 늘었어?|各回答の割合を教えて|「普通」と答えた人は何人？|ما نسبة الراضين جدًا؟|قارن النتائج بالاستبيان السابق',
  },
  {
    tool: 'get_portfolio',
    output: {
      as_of: '2026-12-31',
      cash: 4210.55,
      accounts: each('Pension,Savings', (account) => ({
        account,
        holdings: each('World Index,Green Bonds,Gold', (fund) => ({
          fund,
          units: random(20, 400),
          cost: random(4000, 15_000) / 100,
          price: random(4000, 15_000) / 100,
        })),
      })),
    },
    questions:
      'What is everything worth, cash included?|Which holding has lost me the most?|연금 계좌 수익률은?|금은 총 몇 좌 가지고 있어?|口座ごとの評価額を教えて|現金比率は何％？|ما ربح أو خسارة كل صندوق في حساب الادخار؟|كم سعر الذهب في حساب التقاعد؟',
  },
  {
    tool: 'list_tickets',
    output: Array.from({ length: 18 }, (_, i) => ({
      id: 7300 + i,
      team: pick('Billing,Tech,Shipping'),
      opened: day(i * 2),
      hours_to_close: random(5, 900) / 10,
      rating: random(1, 5),
    })),
    questions:
      'Which team is slowest to close tickets?|24시간 안에 처리된 비율은?|評価が2以下のチケットを教えて|ما متوسط التقييم لكل فريق؟',
  },
];
