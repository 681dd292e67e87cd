<?php
/**
 * Plugin Name:       agent-run
 * Description:       Puts an AI agent from your agent-run gateway on this site, as a block, a shortcode or a popup.
 * Version:           {{version}}
 * Requires at least: 6.1
 * Requires PHP:      7.4
 * License:           MIT
 * Text Domain:       agent-run
 * Update URI:        false
 */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const PLUGIN  = __FILE__;
const VERSION = '{{version}}';

require __DIR__ . '/includes/settings.php';
require __DIR__ . '/includes/token.php';
require __DIR__ . '/includes/widget.php';
require __DIR__ . '/includes/shortcode.php';
require __DIR__ . '/includes/editor.php';
require __DIR__ . '/includes/settings-page.php';
