<?php
/** `[agent-run agent="support" heading="Ask us"]` */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const SHORTCODE = 'agent-run';

/** WordPress's own parser knows straight quotes only, and would cut `heading=“Ask us”` at its space. */
function shortcode_options( string $text ): array {
	$space = '(?:\s|&nbsp;)';
	$quote = '(?:["\'“”„‘’″′]|&#(?:821[678]|822[012]|824[23]);|&[lr][ds]quo;|&quot;)';
	$end   = "(?=$space+[\w-]+$space*=|$space*$)";
	$value = "(?|\"([^\"“”]*)\"(?=$space|$)|$quote(.*?)$quote$end|(\S+))";
	preg_match_all( "/([\w-]+)$space*=$space*$value/us", $text, $found );
	return array_change_key_case( array_combine( $found[1] ?? array(), $found[2] ?? array() ) );
}

function render_shortcode( $options ): string {
	// In a div, because themes lay out and space only the elements that they know.
	return '<div class="wp-block-agent-run-agent">' . render_widget( (array) $options ) . '</div>';
}

add_shortcode( SHORTCODE, __NAMESPACE__ . '\render_shortcode' );

// Only this filter is given the shortcode's text as it was written.
add_filter(
	'pre_do_shortcode_tag',
	fn( $output, $tag, $parsed, $found ) => false === $output && SHORTCODE === $tag ? render_shortcode( shortcode_options( $found[3] ) ) : $output,
	10,
	4
);
