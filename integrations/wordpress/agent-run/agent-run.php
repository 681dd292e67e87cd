<?php
/**
 * Plugin Name:       agent-run
 * Description:       Puts an AI agent from your agent-run gateway on this site, as a block, a shortcode or a popup.
 * Version:           0.1.0
 * Requires at least: 6.1
 * Requires PHP:      7.4
 * License:           MIT
 * License URI:       https://opensource.org/license/mit
 * Text Domain:       agent-run
 */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const PLUGIN  = __FILE__;
const VERSION = '0.1.0';

require __DIR__ . '/includes/settings.php';
require __DIR__ . '/includes/token.php';
require __DIR__ . '/includes/widget.php';
require __DIR__ . '/includes/shortcode.php';
require __DIR__ . '/includes/editor.php';
require __DIR__ . '/includes/settings-page.php';
require __DIR__ . '/includes/assistant-page.php';
require __DIR__ . '/includes/changes.php';
require __DIR__ . '/includes/refresh.php';
