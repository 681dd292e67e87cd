// The help site's text. The assistant has no copy of it: it reads the pages as it would any site's.

export interface Article {
  slug: string;
  title: string;
  summary: string;
  /** The path of a 24 by 24 line icon. */
  icon: string;
  /** Each heading's paragraphs. A list among them is a row of steps. */
  sections: Record<string, (string | string[])[]>;
}

export const articles: Article[] = [
  {
    slug: 'shipping',
    title: 'Shipping',
    summary: 'Costs, delivery times and tracking.',
    icon: 'M3 6h11v10H3zM14 9h4l3 3v4h-7M7 19a2 2 0 1 0 0-3M17 19a2 2 0 1 0 0-3',
    sections: {
      'What shipping costs': [
        'Standard shipping costs $6, and is free for orders of $50 or more. Express shipping costs $15, whatever the order weighs.',
      ],
      'How long delivery takes': [
        'Orders placed by 2 pm on a working day leave the same day. Standard delivery takes three to five working days, and an express parcel arrives on the next one.',
      ],
      'Countries we ship to': [
        'We ship to the United States, Canada, the United Kingdom and the European Union. International parcels take up to ten working days. Duties are paid at the checkout, so nothing is due at your door.',
      ],
      'Tracking a parcel': [
        'We email you a tracking link when your order leaves the warehouse. If it shows no movement for five working days, we count the parcel as lost and send a new one.',
      ],
    },
  },
  {
    slug: 'returns',
    title: 'Returns and refunds',
    summary: 'Thirty days to change your mind.',
    icon: 'M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3',
    sections: {
      'What you can return': [
        'You can return any equipment within 30 days of delivery, even if you have used it. Clean it and include all of its parts. Opened bags of beans cannot be sent back.',
      ],
      'How to send something back': [
        [
          'Open the link in your order confirmation, and choose the item.',
          'Print the free return label.',
          'Pack the item, empty of water, and hand it in at any post office.',
        ],
      ],
      'When your refund arrives': [
        'You get your money back within five working days of the parcel reaching us. The refund goes to the card or account that you paid with.',
      ],
      'If it arrives damaged': [
        'Send us a photo of the broken or damaged item within seven days. We replace it at once, and you need not send it back.',
      ],
    },
  },
  {
    slug: 'warranty',
    title: 'Warranty and repairs',
    summary: 'What is covered, and for how long.',
    icon: 'M12 3 5 6v6c0 4 3 7.5 7 9 4-1.5 7-5 7-9V6zM9 12l2 2 4-4',
    sections: {
      'How long the warranty lasts': [
        'The Espresso Machine and the Burr Grinder have a warranty of three years. The kettle, the scale and all other equipment have two years. You do not need to register.',
      ],
      'What is not covered': [
        'The warranty does not cover limescale damage, broken glass, use in a café, or parts that wear, such as seals and burrs.',
      ],
      'Getting a repair': [
        'If a machine stops working, send us its order number and a short video of the fault. We collect it and repair it within ten working days. After the warranty, you get a quote first.',
      ],
      'Spare parts': [
        'We stock seals, burrs, filters and glass beakers for seven years after a product was last sold.',
      ],
    },
  },
  {
    slug: 'care',
    title: 'Cleaning and care',
    summary: 'Keep your gear working for years.',
    icon: 'M12 3c4 5 6 8 6 11a6 6 0 0 1-12 0c0-3 2-6 6-11zM9 14a3 3 0 0 0 3 3',
    sections: {
      'Descaling the espresso machine': [
        'Descale every three months, or monthly if your water is hard. Never use vinegar, which harms the seals.',
        [
          'Dissolve 25 g of citric acid in a full tank.',
          'Run half through the group head, and wait for 20 minutes.',
          'Run the rest through the steam wand, then rinse with two tanks of fresh water.',
        ],
      ],
      'Cleaning the grinder': [
        'Unplug the grinder, twist off the hopper and brush the burrs once a month. Keep water away from them, since they rust.',
      ],
      'What can go in the dishwasher': [
        'The Ceramic Mug, the Pour-Over Set and the French Press are dishwasher safe. Wash the Travel Mug by hand, and only wipe the kettle and the scale.',
      ],
      'Storing beans': [
        'Keep beans in their closed bag, somewhere cool and dark, but not in the fridge. They stay fresh for six weeks after roasting.',
      ],
    },
  },
  {
    slug: 'orders',
    title: 'Orders and payment',
    summary: 'Paying, changing and cancelling.',
    icon: 'M3 6h18v12H3zM3 10h18M7 15h3',
    sections: {
      'Ways to pay': [
        'You can pay by credit card, debit card or bank transfer. We take the payment when your order ships.',
      ],
      'Changing or cancelling an order': [
        'Until an order has shipped, you can cancel it or change its address through the link in your confirmation email.',
      ],
      'Gift cards': ['Gift cards come by email, in any amount from $10 to $500. They never expire.'],
      'Bean subscriptions': [
        'A subscription brings fresh beans every two or four weeks, at 10% off. You can pause or end it at any time.',
      ],
    },
  },
  {
    slug: 'brewing',
    title: 'Brewing guides',
    summary: 'Recipes to start from.',
    icon: 'M5 9h12v6a5 5 0 0 1-5 5h-2a5 5 0 0 1-5-5zM17 11h1a2.5 2.5 0 0 1 0 5h-1M9 3v3M13 3v3',
    sections: {
      'Pour-over': [
        'Use 15 g of medium-fine coffee and 250 g of water at 94 °C. Wet the grounds, wait for 30 seconds, then pour in slow circles. It should take three minutes.',
      ],
      'French press': [
        'Use 30 g of coarse coffee and 500 g of water just off the boil. Steep for four minutes, press gently and pour at once.',
      ],
      'If it tastes bitter or sour': [
        'Bitter coffee has brewed for too long, so grind coarser. Sour coffee needs a finer grind or hotter water.',
      ],
    },
  },
];
