<?php
/** Writes the element, for the block, the shortcode and the site-wide popup. Its HTML is the same for everyone. */

namespace AgentRun;

defined( 'ABSPATH' ) || exit;

const SCRIPT = 'agent-run';

/** The attributes that come from the settings alone. */
function site_attributes(): array {
	return array(
		'gateway'     => settings()['gateway'],
		'token-url'   => token_url(),
		'notice'      => settings()['notice'],
		'privacy-url' => get_privacy_policy_url(),
	);
}

/** The attributes that a post may choose. Any other option is dropped, so an Author cannot name a URL. */
function post_attributes( array $options ): array {
	// WordPress stores an Author's "&" and "<" as entities.
	$text = fn( $name ) => html_entity_decode( is_scalar( $options[ $name ] ?? null ) ? (string) $options[ $name ] : '', ENT_QUOTES | ENT_HTML5, 'UTF-8' );
	$word = fn( $name ) => strtolower( tidy( $text( $name ) ) );

	$or_default = fn( $name, $value ) => '' === $value ? settings()[ $name ] : $value;

	$layout = $word( 'layout' );
	$accent = $or_default( 'accent', colour( $text( 'accent' ) ) );
	$height = floats( $layout ) ? 0 : (int) $word( 'height' );
	return array(
		'agent'        => $or_default( 'agent', tidy( $text( 'agent' ) ) ),
		'layout'       => $layout,
		'theme'        => $word( 'theme' ),
		'lang'         => $word( 'lang' ),
		'heading'      => $text( 'heading' ),
		'placeholder'  => $text( 'placeholder' ),
		'starters'     => implode( '|', array_filter( array_map( 'trim', preg_split( '/[|\n]/', $text( 'starters' ) ) ), 'strlen' ) ),
		'page-context' => tidy( $text( 'page-context' ) ),
		'style'        => ( $accent ? "--agent-accent:$accent;" : '' ) . ( $height > 0 ? 'height:' . max( 320, $height ) . 'px;' : '' ),
	);
}

function floats( string $layout ): bool {
	return in_array( $layout, array( 'popup', 'sidebar' ), true );
}

function render_widget( array $options ): string {
	$attributes = post_attributes( $options ) + site_attributes();
	if ( ! $attributes['gateway'] ) {
		return is_preview() ? '<p>' . esc_html__( 'The agent will show here once an administrator has filled in Settings → agent-run.', 'agent-run' ) . '</p>' : '';
	}
	// phpcs:ignore WordPress.WP.EnqueuedResourceParameters.MissingVersion -- The gateway has browsers check this file on every use.
	wp_enqueue_script( SCRIPT, $attributes['gateway'] . '/agent-run.js', array(), null, true );
	wp_script_add_data( SCRIPT, 'strategy', 'defer' );
	if ( floats( $attributes['layout'] ) ) {
		remove_action( 'wp_footer', __NAMESPACE__ . '\print_popup' );
	}

	$html = is_preview() ? ' preview' : '';
	foreach ( array_filter( $attributes, 'strlen' ) as $name => $value ) {
		// Shortcodes run after blocks, also inside attributes.
		$html .= sprintf(
			' %s="%s"',
			$name,
			strtr(
				esc_attr( $value ),
				array(
					'[' => '&#91;',
					']' => '&#93;',
				)
			)
		);
	}
	return "<agent-run$html></agent-run>";
}

/** Left out on a page that has a popup or a sidebar of its own. */
function print_popup(): void {
	if ( settings()['popup'] ) {
		// phpcs:ignore WordPress.Security.EscapeOutput.OutputNotEscaped -- render_widget() escapes each value.
		echo render_widget( array( 'layout' => 'popup' ) + settings() );
	}
}

add_action( 'wp_footer', __NAMESPACE__ . '\print_popup' );
