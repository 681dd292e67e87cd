import { afterAll, beforeAll, expect, it } from 'vitest';
import { startWordPress } from '../../../../../e2e/wide/support/wordpress.ts';
import { assistant, base } from './testing.ts';

let wp;
beforeAll(async () => void (wp = await startWordPress()), 300_000);
afterAll(() => wp?.stop());

const post = (title, content, status = 'publish') =>
  wp.run('return wp_insert_post($input);', { post_title: title, post_content: content, post_status: status });

it.each(['', '/%postname%/'])(
  'reads the posts of a WordPress with the permalinks %j, and only them',
  async (structure) => {
    wp.run(
      `foreach (get_posts(['post_type' => 'any', 'post_status' => 'any', 'numberposts' => -1]) as $old) wp_delete_post($old->ID, true);
    update_option('blog_public', 1);
    $GLOBALS['wp_rewrite']->set_permalink_structure($input);
    delete_option('rewrite_rules');`,
      structure,
    );
    const returns = post(
      'Returns',
      '<p>We take most things back.</p><h2>Kettles</h2><p>Send a kettle back within 45 days.</p>',
    );
    const shipping = post('배송 안내', '<p>Parcels leave on weekdays.</p>');
    post('Plans', '<p>Teapots are coming.</p>', 'draft');
    wp.run(
      "wp_insert_comment(['comment_post_ID' => $input, 'comment_content' => 'Zebras are free.']);",
      returns,
    );
    const [url, other] = [returns, shipping].map((id) => wp.run('return get_permalink($input);', id));

    const { ready, search, editor } = await assistant({ site: wp.url });
    expect(await ready()).toMatchObject([{ state: 'ready', failed: 0 }]);
    expect((await search('kettle'))[0]).toEqual({
      title: 'Returns › Kettles',
      url: `${url}#:~:text=Kettles`,
      text: 'Send a kettle back within 45 days.',
    });
    expect((await search('parcels')).map((found) => decodeURI(found.url))).toEqual([decodeURI(other)]);
    expect([await search('teapots'), await search('zebras'), await search('proudly powered')]).toEqual([
      [],
      [],
      [],
    ]);

    wp.run('wp_trash_post($input);', shipping);
    await editor.request('POST', `${base}/refresh`, { url: other });
    expect(await search('parcels')).toEqual([]);
  },
  120_000,
);
